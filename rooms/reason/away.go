package reason

// Refusals of a trial notification. Neither may name the address, which is a secret.
var (
	NotificationsOff = define("notifications_off", row{
		code: CodeConflict,
		what: "The server has no address for notifications.",
		next: "Set NOTIFY_URL and NOTIFY_FORMAT, and restart the server.",
	})
	NotificationFailed = define("notification_failed", row{
		code: CodeUnavailable,
		what: "The notification was not delivered: {{.Cause}}.",
		next: "Check NOTIFY_URL and NOTIFY_FORMAT, and that the server can reach that address.",
	})
)

// Refusals of a person's inbox.
var (
	BadPastTime = define("bad_past_time", row{
		code: CodeInvalid,
		what: `since must be a duration such as "1d" or a time such as "2026-12-25T09:15:00Z"; got {{printf "%.60q" .Given}}.`,
	})
)
