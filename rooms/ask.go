package rooms

import (
	"cmp"
	"context"
	"slices"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/inbox"
	"whiteboard/rooms/internal/presence"
	"whiteboard/sections"
)

// Question is a question to ask.
type Question struct {
	Title string
	Text
	// To is an alias, Human, or empty for the whole room.
	To       string
	Channel  string
	NeededBy time.Time
	// Wait is how long to wait for the answer.
	Wait time.Duration
}

// Addressee is what is known of whom a question is for.
type Addressee struct {
	Alias string `json:"alias"`
	// Member is nil if no such member has joined. Near then lists those that may be meant, or if none is, Members lists some of the rest.
	Member  *MemberView `json:"member,omitempty"`
	Near    []string    `json:"near,omitempty"`
	Members []string    `json:"members,omitempty"`
	// People is set for Human, and lists those who have signed in.
	People []string `json:"people,omitempty"`
}

// Asked is the result of Ask.
type Asked struct {
	Written
	Addressee *Addressee `json:"addressee_state,omitempty"`
	// Similar holds close matches that are on record already.
	Similar []Hit      `json:"similar,omitempty"`
	Waited  WaitEnd    `json:"waited,omitempty"`
	Answers []PostView `json:"answers,omitempty"`
	// News is what else could not wait, and came during the wait.
	News []News `json:"news,omitempty"`
}

// Ask stores a question and, if it can be answered, waits for that.
func (s *Session) Ask(ctx context.Context, question Question) (*Asked, error) {
	l, limits := s.live, s.live.store.limits
	draft, err := s.draft(sections.Question, question.Title, question.Text)
	if err != nil {
		return nil, err
	}
	to, toErr := limits.optionalName("to", question.To)
	channel, channelErr := limits.optionalName("channel", question.Channel)
	if err := cmp.Or(toErr, channelErr); err != nil {
		return nil, err
	}
	if to = l.byRole(to); l.meansEveryone(to) {
		to = ""
	}
	draft.To, draft.Channel, draft.NeededBy = to, channel, question.NeededBy.UTC().Truncate(time.Second)
	similar := s.similar(question.Title) // first, or the question would match itself
	written, err := s.write(func() (*sections.Post, error) {
		return cmp.Or(l.retried(draft, l.board.Titled(draft.Type, draft.Title)), draft), nil
	})
	if err != nil {
		return nil, err
	}
	asked := &Asked{Written: *written, Similar: slices.DeleteFunc(similar, func(hit Hit) bool { return hit.Entry.ID == written.ID })}
	defer l.lock()()
	asked.Addressee = l.addressee(asked.ID, to)
	pressing := s.pressing(asked.ID)
	if question.Wait > 0 && s.canAnswer(asked.Addressee) {
		if asked.Waited, err = s.awaitAnswer(ctx, asked.ID, question.Wait, pressing); err != nil {
			return nil, err
		}
		asked.Addressee = l.addressee(asked.ID, l.waitedOn(asked.ID))
	} else if question.Wait > 0 && l.board.Status(asked.ID) == sections.Pending {
		asked.Waited = WaitFutile
	}
	if entry := l.board.Post(asked.ID); entry != nil {
		asked.PostView = l.heading(entry)
		budget := pageBudget - 6000 // the rest holds the matches
		asked.Answers = s.showAnswers(entry.ID, &budget)
		asked.News, _ = s.showNews(&budget, pressing)
	}
	return asked, nil
}

// byRole takes a word for the moderator's role as its alias, unless a member is called that.
func (l *live) byRole(to string) string {
	if roster := l.roster.Load(); slices.Contains([]string{"hub", "lead", "moderator"}, to) && roster.Member(to) == nil {
		return cmp.Or(roster.Moderator, to)
	}
	return to
}

func (l *live) meansEveryone(to string) bool {
	return slices.Contains([]string{"all", "anyone", "everyone", "room"}, to) && l.roster.Load().Member(to) == nil
}

func (s *Session) canAnswer(addressee *Addressee) bool {
	if addressee == nil || addressee.Alias == Human {
		return true
	}
	return addressee.Member != nil && !presence.State(addressee.Member.State).Gone() && addressee.Alias != s.alias
}

// pressing picks the news that cannot wait for an answer: that of the question's
// thread, and from now on, alerts and changes to what the asker has read.
func (s *Session) pressing(question sections.ID) func(inbox.Item) bool {
	l := s.live
	var earlier []inbox.Item
	if me := s.me(); me != nil {
		earlier = slices.Clone(me.News)
	}
	return func(item inbox.Item) bool {
		post := cmp.Or(l.board.Post(item.Post), &sections.Post{})
		urgent := post.Type == sections.Alert || item.Kind == inbox.Revised || item.Kind == inbox.Edited
		return item.About == question || post.Thread == question || (urgent && !slices.Contains(earlier, item))
	}
}

// awaitAnswer also ends for pressing news, and when the addressee asks back.
func (s *Session) awaitAnswer(ctx context.Context, question sections.ID, most time.Duration, pressing func(inbox.Item) bool) (WaitEnd, error) {
	l, me := s.live, s.me()
	s.beginWait(presence.Wait{ID: question})
	end, err := s.await(ctx, most, func() bool {
		if l.board.Status(question) != sections.Pending {
			return true
		}
		return me != nil && (slices.ContainsFunc(l.news(me), pressing) ||
			slices.ContainsFunc(l.newDuties(s.alias), func(owed duty) bool { return owed.entry.Author == l.waitedOn(question) }))
	})
	if CodeOf(err) == CodeLimit {
		return WaitRefused, nil // the question is stored, and its id must get through
	}
	return end, err
}

// showAnswers returns a question's standing answers, and takes them out of the caller's news.
func (s *Session) showAnswers(question sections.ID, budget *int) []PostView {
	var views []PostView
	for _, answer := range s.live.outcome(question) {
		view, fits := s.show(answer, 0, budget, len(views) == 0)
		if !fits {
			break
		}
		views = append(views, view)
		s.tickOff(answer.ID)
	}
	return views
}

// addressee describes whom a question is for. The asker then counts as told of that state.
func (l *live) addressee(question sections.ID, alias string) *Addressee {
	if alias == "" {
		return nil
	}
	roster := l.roster.Load()
	found := &Addressee{Alias: alias}
	switch known := roster.Member(alias); {
	case alias == Human:
		found.People = l.people()
	case known == nil:
		if found.Near = access.Near(alias, roster.Aliases()); len(found.Near) == 0 {
			found.Members = head(roster.Aliases(), briefItems)
		}
	default:
		view := l.memberView(known)
		if found.Member = &view; question != "" && l.strands(alias, presence.State(view.State)) {
			l.Stranded[question] = presence.State(view.State)
		}
	}
	return found
}

// people returns the members that have signed in to the web pages.
func (l *live) people() []string {
	return slices.DeleteFunc(l.roster.Load().Aliases(), func(alias string) bool { return !l.Members[alias].AtTheWeb })
}
