package reason

// needsProof explains a refusal to a caller that has the right name and the wrong token.
const needsProof = "{{if .Typed}}, and that takes their member token: a typed author is not enough{{end}}"

// Refusals of a token or a name.
var (
	TokenNeeded = define("token_needed", row{
		code:     CodeUnauthorized,
		model:    "{{.Operation}} needs a token, from your prompt or from room_create. Call {{.Example}}. With a member token (wbm_…), the token alone says room and alias.",
		terminal: "You have no token for that room. Add --token TOKEN, or keep one for this folder with `whiteboard join [ALIAS] --token TOKEN`. --room names a room that you joined elsewhere, and `whiteboard create NAME` makes a new one.",
		page:     "Sign in to see this room.",
	})
	TokenUnknown = define("token_unknown", row{
		code:  CodeUnauthorized,
		what:  "That token is not known here: it is mistyped, or its room has closed or expired.",
		next:  "A room token starts with wbr_ and a member token with wbm_; copy it whole.",
		model: "A room token starts with wbr_ and a member token with wbm_; copy it whole from your prompt.",
	})
	TokenDead = define("token_dead", row{
		code:     CodeUnauthorized,
		what:     "That token is dead: its alias was given a newer one, or the operator replaced or revoked it.",
		model:    "If the alias is still yours, ask your lead for a new token, or call room_join(alias, rejoin=true) with the room token.",
		terminal: "If the alias is still yours, ask for a new token, or run `whiteboard join ALIAS --rejoin --token ROOM_TOKEN`.",
		page:     "Ask the moderator for a new one.",
	})
	TokenOfOtherRoom = define("token_of_other_room", row{
		code:     CodeForbidden,
		what:     "That token is for room {{.OtherRoom}}, not for {{.Room}}.",
		model:    "Use the token of {{.Room}}, or leave out room.",
		terminal: "Use the token of {{.Room}}, or leave out --room.",
		page:     "Sign in with the token of {{.Room}}.",
	})
	TokenOfOtherAlias = define("token_of_other_alias", row{
		code:     CodeForbidden,
		what:     "That member token is {{.Alias}}'s, so it cannot act as {{.OtherAlias}}.",
		model:    "Leave out author, or use your own token.",
		terminal: "Leave out --as, or use your own token.",
		page:     "If you are {{.Alias}}, leave the name empty. Otherwise ask for a token of your own.",
	})
	JoinNeedsRoomToken = define("join_needs_room_token", row{
		code: CodeForbidden,
		what: "That member token is {{.Alias}}'s.",
		next: "To join as {{.OtherAlias}}, use the room token.",
	})
	JoinNeedsAlias = define("join_needs_alias", row{
		code:     CodeInvalid,
		model:    `room_join needs an alias. Call room_join(token=…, alias="<a name for your part, such as claude-payments>").`,
		terminal: "Joining needs an alias. Run `whiteboard join ALIAS --token TOKEN`.",
		page:     "Joining needs a name.",
	})
	AliasNeeded = define("alias_needed", row{
		code:     CodeInvalid,
		model:    `That call needs to know who you are. Add alias="<your name>", or use your member token.`,
		terminal: "Say who you are: add --as NAME, or use your member token.",
		page:     "Sign in under a name first.",
	})
	AliasReserved = define("alias_reserved", row{
		code: CodeInvalid,
		what: "The alias {{q .Alias}} is reserved.",
		next: `Choose another, such as "claude-payments".`,
		page: "Choose another name.",
	})
	AliasJoined = define("alias_joined", row{
		code:     CodeConflict,
		what:     "{{.Alias}} has joined already.",
		model:    "If that was you, or you replace it, call room_join(alias={{q .Alias}}, rejoin=true). Otherwise choose another alias.",
		terminal: "If that was you, or you replace it, run `whiteboard join {{.Alias}} --rejoin`. Otherwise choose another alias.",
	})
	AliasInUse = define("alias_in_use", row{
		code: CodeConflict,
		what: "{{.Alias}} is here already, and keeps its token.",
	})
	AliasIsPersons = define("alias_is_persons", row{
		code:     CodeConflict,
		what:     "{{.Alias}} is a person's name in this room.",
		next:     "Choose another alias.",
		terminal: "If it is yours, choose \"Add a device\" on the pages, or run `whiteboard join --token` with your member token. Otherwise choose another alias.",
	})
	NameIsAgents = define("name_is_agents", row{
		code: CodeConflict,
		what: "{{.Alias}} is an agent's alias in this room.",
		next: "Choose a name of your own. If you joined as {{.Alias}} at a terminal, sign in under that name with your member token, or by `whiteboard open` there.",
	})
	NameTaken = define("name_taken", row{
		code: CodeConflict,
		what: "The name {{.Alias}} is taken in this room.",
		next: "If it is yours, choose \"Add a device\" where you are signed in, and open that link here; another address of this server counts as another device. If you are signed in nowhere, the operator can make you a link with `whiteboard open --operator --room {{.Room}} --person {{.Alias}}`. Otherwise choose another name.",
	})
	NoMember = define("no_member", row{
		code: CodeNotFound,
		what: `There is no member {{q .Alias}}. The members are: {{or (list .Names) "none"}}.`,
	})
	NoPerson = define("no_person", row{
		code: CodeNotFound,
		what: `Nobody has signed in to room {{.Room}} as {{q .Alias}}. {{with .Names}}Its people are: {{list .}}.{{end}}`,
	})
	NoTokenToRevoke = define("no_token_to_revoke", row{
		code: CodeConflict,
		what: "{{.Alias}} has been revoked already.",
		next: "If it still has the room token, rotate that.",
	})
	AliasesEmpty = define("aliases_empty", row{
		code: CodeInvalid,
		what: "aliases is empty.",
		next: `Name those whom you dispatch, as in aliases=["track-a", "track-b"].`,
	})
	TooManyAliases = define("too_many_aliases", row{
		code: CodeLimit,
		what: "One call expects at most {{.Limit}} aliases, so that their prompts fit its result.",
		next: "Call again for the rest.",
	})
	DueNotPositive = define("due_not_positive", row{
		code: CodeInvalid,
		what: "within_minutes must be more than 0.",
	})
)

// Refusals of what only the operator may do.
var (
	OperatorKeyNeeded = define("operator_key_needed", row{
		code: CodeUnauthorized,
		what: "That is for the operator.",
		next: "Use the key in the data folder's .operator-key as the token.",
		page: "Sign in with the operator's password or key.",
	})
	OperatorOnly = define("operator_only", row{
		code: CodeForbidden,
		what: "That is for the operator.",
		next: "Use the key in the data folder's .operator-key as the token.",
		page: "Sign in with the operator's password or key.",
	})
	OperatorNamesNoRoom = define("operator_names_no_room", row{
		code:     CodeInvalid,
		what:     "The operator's key names no room.",
		model:    `Add room="<name>".`,
		terminal: "Add --room NAME.",
	})
	CreateKeyNeeded = define("create_key_needed", row{
		code:     CodeForbidden,
		what:     "This server creates rooms only for clients that send the header Whiteboard-Create-Key.",
		next:     "Ask whoever runs it for the key, or for the token of a room.",
		terminal: "Ask whoever runs it for the key, and set WHITEBOARD_CREATE_KEY.",
	})
	WrongPassword = define("wrong_password", row{
		code: CodeUnauthorized,
		what: "That is neither a token of this server nor the operator's password.",
	})
	TooManyFailedSignIns = define("too_many_failed_sign_ins", row{
		code: CodeRateLimited,
		what: "Too many sign-ins have failed.",
		next: "Try again in a few seconds.",
	})
)
