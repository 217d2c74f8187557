package tools

import (
	"cmp"
	"context"
	"errors"

	"whiteboard/rooms"
)

// AnswerArgs are the arguments of board_answer.
type AnswerArgs struct {
	Who
	QuestionID  string   `json:"question_id" arg:"required" also:"id question"`
	Answer      string   `json:"answer" arg:"required" also:"content body text"`
	Sources     []string `json:"sources,omitempty" also:"source"`
	Supersedes  []string `json:"supersedes,omitempty" arg:"split" doc:"ids of answers that this replaces"`
	WaitSeconds float64  `json:"wait_seconds,omitempty" also:"wait" doc:"then wait, as board_pending does"`
	Pinned
}

// AnswerResult is the result of board_answer.
type AnswerResult struct {
	*rooms.Written
	// Inbox is what came during the wait.
	Inbox *rooms.Inbox `json:"inbox,omitempty"`
	// WaitRefusal says why the wait ended without an inbox. The answer is stored all the same.
	WaitRefusal string `json:"wait_refusal,omitempty"`
}

var boardAnswer = define(Operation{
	Name: "board_answer", Toolset: ToolsetBoard, Effect: repeats,
	Description: "Answer a question. This wakes its asker.",
}, func(ctx context.Context, c *call, args *AnswerArgs) (*AnswerResult, error) {
	id, idErr := parseID("question_id", args.QuestionID)
	supersedes, listErr := parseIDs("supersedes", args.Supersedes)
	if err := cmp.Or(idErr, listErr); err != nil {
		return nil, err
	}
	written, err := c.Answer(id, rooms.Text{Body: args.Answer, Sources: args.Sources, Pins: args.Pins}, supersedes)
	if err != nil {
		return nil, err
	}
	result := &AnswerResult{Written: written}
	if args.WaitSeconds <= 0 {
		return result, nil
	}
	seconds := args.WaitSeconds
	if c.Attention().Questions > 0 {
		seconds = 0 // Another asker would wait for as long as this call does.
	}
	result.Inbox, err = c.Pending(ctx, c.wait(seconds), rooms.Since{SkipsSent: !c.request.CountsOnly})
	if refusal, isRefusal := errors.AsType[*rooms.Error](err); isRefusal {
		result.WaitRefusal = refusal.In(c.request.Voice).Message
		return result, nil
	}
	c.remind = err == nil && result.Inbox.Waited == rooms.WaitTimedOut
	return result, err
}, func(out *text, _ *AnswerArgs, result *AnswerResult) {
	out.written(result.Written)
	if result.WaitRefusal != "" {
		out.raw(result.WaitRefusal)
	}
	if result.Inbox != nil {
		out.inbox(result.Inbox, true)
	}
})
