package reason

// Refusals of an argument.
var (
	NoOperation = define("no_operation", row{
		code:     CodeNotFound,
		what:     `There is no operation {{printf "%.60q" .Given}}.`,
		model:    "board_guide lists them.",
		terminal: "`whiteboard call board_guide` lists them.",
	})
	ArgumentsNotAnObject = define("arguments_not_an_object", row{
		code: CodeInvalid,
		what: `The arguments must be one JSON object, as in {"room": "payments-risk"}.`,
	})
	ArgumentUnknown = define("argument_unknown", row{
		code: CodeInvalid,
		what: `{{.Operation}} has no argument {{printf "%.40q" .Given}}, so nothing was done. It takes: {{or (join .Names ", ") "no arguments"}}.`,
	})
	ArgumentTwice = define("argument_twice", row{
		code: CodeInvalid,
		what: `{{join .Names " and "}} are the same argument, and they differ.`,
		next: "Give one.",
	})
	ArgumentMissing = define("argument_missing", row{
		code:  CodeInvalid,
		next:  "The {{.Argument}} is missing.",
		model: "{{.Operation}} needs {{.Argument}}. Call {{.Example}}.",
	})
	ArgumentNotText = define("argument_not_text", row{
		code: CodeInvalid,
		what: `{{.Argument}} must be one string; got {{printf "%.60s" .Given}}.`,
	})
	ArgumentNotAChoice = define("argument_not_a_choice", row{
		code: CodeInvalid,
		what: `{{.Argument}} must be one of {{join .Names ", "}}; got {{printf "%.60s" .Given}}.`,
	})
	ArgumentNotAList = define("argument_not_a_list", row{
		code: CodeInvalid,
		what: `{{.Argument}} must be a list of strings, as in ["a", "b"]; got {{printf "%.60s" .Given}}.`,
	})
	ArgumentNotABoolean = define("argument_not_a_boolean", row{
		code: CodeInvalid,
		what: `{{.Argument}} must be true or false; got {{printf "%.60s" .Given}}.`,
	})
	ArgumentNotANumber = define("argument_not_a_number", row{
		code: CodeInvalid,
		what: `{{.Argument}} must be a number that is not negative, as in 24 or 0.5; got {{printf "%.60s" .Given}}.`,
	})
	ArgumentHasWrongFields = define("argument_has_wrong_fields", row{
		code: CodeInvalid,
		what: `{{.Argument}} does not have the right fields ({{.Cause}}); got {{printf "%.60s" .Given}}.`,
	})
	ArgumentTooLong = define("argument_too_long", row{
		code: CodeLimit,
		what: "{{.Argument}} has {{.Count}} characters, and at most {{.Limit}} fit.",
		next: "Shorten it, and put the rest in a post.",
	})
	NameTooLong = define("name_too_long", row{
		code:     CodeLimit,
		what:     "{{.Argument}} is too long: the limit name_chars is {{.Limit}}.",
		pageWhat: "That {{.Argument}} is too long: it can have {{.Limit}} characters.",
	})
	NameHoldsPath = define("name_holds_path", row{
		code: CodeInvalid,
		what: `{{.Argument}} {{printf "%.70q" .Given}} must not hold a path (/, \ or ..).`,
		next: `Use a name like "payments-risk".`,
	})
	NameHasNoLetter = define("name_has_no_letter", row{
		code: CodeInvalid,
		what: `{{.Argument}} {{printf "%.70q" .Given}} needs a letter or a digit.`,
		next: `Use a name like "payments-risk".`,
	})
	NameIsDevice = define("name_is_device", row{
		code: CodeInvalid,
		what: "A room cannot be called {{.Room}} on this server: Windows keeps that name for a device, so no folder can have it.",
		next: `Use a name like "{{.Room}}-room".`,
	})
	BadID = define("bad_id", row{
		code:     CodeInvalid,
		what:     `{{.Argument}} must be an id such as c-7k2mxa4e; got {{printf "%.60q" .Given}}.`,
		model:    "board_list shows the ids.",
		terminal: "`whiteboard read` shows the ids.",
		link:     EntryList,
	})
	NoSection = define("no_section", row{
		code: CodeInvalid,
		what: `There is no section {{printf "%.40q" .Given}}. The sections are {{join .Names ", "}}.`,
	})
	NoStatus = define("no_status", row{
		code: CodeInvalid,
		what: `There is no status {{printf "%.40q" .Given}}.`,
		next: `Use one of {{join .Names ", "}}.`,
	})
	BadSince = define("bad_since", row{
		code: CodeInvalid,
		what: `since must be a post's id, a time such as "2026-12-25T09:15:00Z" or a duration such as "15m"; got {{printf "%.60q" .Given}}.`,
	})
	BadDeadline = define("bad_deadline", row{
		code: CodeInvalid,
		what: `needed_by must be a duration such as "20m" or a time such as "2026-12-25T09:15:00Z"; got {{printf "%.60q" .Given}}.`,
	})
)

// Refusals of a request as a whole.
var (
	TooManyCalls = define("too_many_calls", row{
		code:     CodeRateLimited,
		what:     `Too many calls: the limit calls_per_second is {{printf "%g" .Amount}}.`,
		next:     "Try again in a second.",
		model:    "Call again in a second, and use wait_seconds instead of polling.",
		pageWhat: "The server is getting too many requests under your name.",
	})
	TooManyStreams = define("too_many_streams", row{
		code: CodeRateLimited,
		what: "Too many streams are open: the limit open_waits is {{.Limit}}.",
	})
	NoToolset = define("no_toolset", row{
		code: CodeInvalid,
		what: `There is no toolset {{printf "%.40q" .Given}}. The toolsets are board and tasks.`,
	})
	NoRoute = define("no_route", row{
		code: CodeNotFound,
		what: "The API is at POST /api/v1/<operation>.",
	})
	PostOnly = define("post_only", row{
		code: CodeInvalid,
		what: "Use POST, with the arguments as a JSON object.",
	})
	HostNotAllowed = define("host_not_allowed", row{
		code: CodeForbidden,
		what: `The host {{printf "%.100q" .Given}} is not allowed.`,
		next: "Add it to server.allowed_hosts (ALLOWED_HOSTS).",
	})
	OtherSite = define("other_site", row{
		code:     CodeForbidden,
		what:     "Requests from other sites are refused.",
		pageWhat: "Another site sent you here with a request of its own, so nothing was done.",
	})
	RequestTooLarge = define("request_too_large", row{
		code: CodeLimit,
		what: "The request is too large: {{if .Limit}}the limit request_bytes is {{.Limit}}{{else}}its {{.Count}} bytes are over the limit of the proxy before the server, " +
			"which is client_max_body_size in nginx and should match request_bytes{{end}}.",
		pageWhat: "That is more than the server takes at once, which is {{.Limit}} bytes.",
		page:     "Go back, and send less.",
	})
	RequestCutShort = define("request_cut_short", row{
		code: CodeInvalid,
		what: "The request's body did not arrive whole.",
	})
	Cancelled = define("cancelled", row{
		code: CodeUnavailable,
		what: "The call was cancelled.",
	})
	ServerFault = define("server_fault", row{
		code:  CodeInternal,
		what:  "The server hit a fault of its own, which it has logged.",
		next:  "Check whether it took effect.",
		model: "Check with board_read whether the call took effect.",
	})
)

// Refusals on the web pages.
var (
	NoPage = define("no_page", row{
		code: CodeNotFound,
		what: "There is no such page.",
	})
	BadForm = define("bad_form", row{
		code: CodeInvalid,
		what: "The address or the form is malformed.",
	})
	NameNeeded = define("name_needed", row{
		code: CodeInvalid,
		what: "Choose the name under which the room will know you.",
	})
	SignInEnded = define("sign_in_ended", row{
		code: CodeUnauthorized,
		what: "The token that you signed in with no longer works.",
		next: "Sign in again with a new one, which the room's moderator can give you.",
	})
	LinkUsed = define("link_used", row{
		code: CodeGone,
		what: "This link has been used, or is too old.",
		next: "Run `whiteboard open` again, or choose \"Add a device\" where you are signed in.",
	})
	TooManyLinks = define("too_many_links", row{
		code: CodeRateLimited,
		what: "Too many sign-in links are unused.",
		next: "Try again in a few minutes.",
	})
	CloseNotConfirmed = define("close_not_confirmed", row{
		code: CodeInvalid,
		what: "Closing deletes the room for everyone.",
		next: "Tick the box to confirm.",
	})
)
