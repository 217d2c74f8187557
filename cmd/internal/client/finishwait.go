package client

import (
	"context"
	"fmt"
	"slices"
	"time"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// awaitReview waits on the inbox until the review has come, the time is over, or something needs the caller first.
func (s *Seat) awaitReview(ctx context.Context, finished *Finished, how Finishing) error {
	until := time.Now().Add(how.Wait)
	for finished.awaitsReview() && time.Now().Before(until) {
		inbox, err := s.collect(ctx, finished, how, time.Until(until))
		if err != nil {
			return err
		}
		if err := finished.update(Call(ctx, s, "task_status", tools.TaskArgs{ID: string(finished.ID), Short: true})); err != nil {
			return err
		}
		if inbox.Waited != rooms.WaitReady || needsCaller(inbox) || finished.heardOfChange() {
			break
		}
	}
	return nil
}

// collect takes what is new in the inbox, after at most wait, and keeps it for the output.
func (s *Seat) collect(ctx context.Context, finished *Finished, how Finishing, wait time.Duration) (*rooms.Inbox, error) {
	reply, err := Call(ctx, s, "board_pending", tools.PendingArgs{WaitSeconds: wait.Seconds(), Unsent: how.ForReader})
	inbox, err := As[rooms.Inbox](reply, err)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(inbox.Duties, isNewDuty) || len(inbox.News)+len(inbox.Lines) > 0 {
		finished.Arrived = append(finished.Arrived, *inbox)
		finished.inboxTexts = append(finished.inboxTexts, reply.Text+"\n")
	}
	return inbox, nil
}

func isNewDuty(duty rooms.Duty) bool { return duty.New }

func isNewQuestion(duty rooms.Duty) bool { return duty.New && duty.Type == sections.Question }

// needsCaller reports whether an inbox holds something that should not wait for the review.
func needsCaller(inbox *rooms.Inbox) bool {
	isStranded := func(news rooms.News) bool { return news.Reason == reason.ReviewStranded }
	return slices.ContainsFunc(inbox.Duties, isNewDuty) || slices.ContainsFunc(inbox.News, isStranded)
}

// heardOfChange reports whether an alert has come, or a revision of what the task is built on.
func (f *Finished) heardOfChange() bool {
	changesWork := func(news rooms.News) bool {
		isAlert := news.Post != nil && news.Post.IsAlert()
		isRevision := news.Kind == rooms.NewsRevised || news.Kind == rooms.NewsEdited
		return isAlert || (isRevision && slices.Contains(f.BuiltOn, news.About))
	}
	return slices.ContainsFunc(f.Arrived, func(inbox rooms.Inbox) bool { return slices.ContainsFunc(inbox.News, changesWork) })
}

func (f *Finished) heardOfDuty() bool {
	return slices.ContainsFunc(f.Arrived, func(inbox rooms.Inbox) bool { return slices.ContainsFunc(inbox.Duties, isNewDuty) })
}

// holdForNews leaves the task as it is, since a task that is done stays so.
func (f *Finished) holdForNews() {
	if f.Done {
		return
	}
	f.StillWaiting = true
	f.taskText = fmt.Sprintf("This may change the work, so %s stays open. Deal with it, and run this again.", f.ID)
}
