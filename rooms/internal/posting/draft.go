// Package posting decides what a write, a question, an answer or a reply comes to.
//
// Each has two steps. Draft checks the arguments and needs no room. Decide then
// returns the post to store, or one that is on the board already, which has an id.
package posting

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/limits"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/words"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// retryWindow is how long the same alert, question or reply counts as a retry.
const retryWindow = 60 * time.Second

// Text is what a caller writes into a post.
type Text struct {
	Body    string
	Sources []string
	// Pins come from the caller's client, if it has a worktree.
	Pins *sections.Pins
}

// Draft checks a text, and returns it as a post by the caller.
func Draft(checker limits.Checker, caller access.Caller, postType sections.Type, title string, text Text) (*sections.Post, error) {
	post := &sections.Post{
		Type: postType, Title: words.ValidUTF8(title), Author: caller.Name(), Via: caller.Via,
		Body: format.AsStored(words.ValidUTF8(text.Body)),
	}
	pins, err := checkPins(text.Pins)
	if err != nil {
		return nil, err
	}
	post.Pins = pins
	sourceBytes := 0
	for _, source := range sections.CleanSources(text.Sources) {
		post.Sources = append(post.Sources, words.ValidUTF8(source))
		sourceBytes += len(strconv.Quote(source))
	}
	switch {
	case !postType.IsReply() && strings.TrimSpace(title) == "":
		return nil, reason.TitleEmpty.Err()
	case utf8.RuneCountInString(title) > checker.TitleChars:
		return nil, reason.TitleTooLong.Refuse(reason.Facts{Limit: checker.TitleChars})
	case len(post.Body) > checker.ContentBytes:
		return nil, reason.ContentTooLong.Refuse(reason.Facts{Count: len(post.Body), Limit: checker.ContentBytes})
	case len(post.Sources) > checker.Sources:
		return nil, reason.TooManySources.Refuse(reason.Facts{Count: len(post.Sources), Limit: checker.Sources})
	case sourceBytes > limits.SourcesBytes:
		return nil, reason.SourcesTooLong.Refuse(reason.Facts{Count: sourceBytes, Limit: limits.SourcesBytes})
	}
	if len(post.Sources) == 0 && postType.Asserts() && caller.Via == sections.ViaWeb {
		post.Sources = []string{sections.WordOf(caller.Alias)}
	}
	return post, nil
}

// NeedText refuses an argument that says nothing.
func NeedText(argument, text string) error {
	if strings.TrimSpace(text) == "" {
		return reason.TextEmpty.Refuse(reason.Facts{Argument: argument})
	}
	return nil
}

// CheckSources holds an archive to its rule: what asserts something cites something.
func CheckSources(room *state.Room, post *sections.Post) error {
	if !room.IsArchive() {
		return nil
	}
	if len(post.Sources) == 0 && post.Type.Asserts() {
		return reason.SourceNeeded.Refuse(reason.Facts{Room: room.Name(), Type: post.Type})
	}
	for _, id := range sections.CitedPosts(post.Sources) {
		if room.Board.Post(id) == nil {
			return reason.SourceMissing.Refuse(reason.Facts{ID: id})
		}
	}
	return nil
}

// CheckSpace refuses more posts or bytes than the room has space for.
func CheckSpace(room *state.Room, posts, bytes int) error {
	most := room.Server.Limits
	if room.Board.Len()+posts > most.Posts {
		return reason.TooManyPosts.Refuse(reason.Facts{Room: room.Name(), IsArchive: room.IsArchive(), Limit: most.Posts})
	}
	if room.Catalog.Size()+int64(bytes) > int64(most.RoomBytes) {
		return reason.TooManyBytes.Refuse(reason.Facts{Room: room.Name(), IsArchive: room.IsArchive(), Limit: most.RoomBytes})
	}
	return nil
}

// Retried returns the post among the newest candidates that a draft only repeats, or nil.
func Retried(room *state.Room, draft *sections.Post, candidates []*sections.Post, now time.Time) *sections.Post {
	for _, earlier := range slices.Backward(candidates) {
		if now.Sub(earlier.Created) > retryWindow {
			break
		}
		same := earlier.Author == draft.Author && earlier.SameContent(draft) && subset(draft.Supersedes, earlier.Supersedes)
		pinsAnew := draft.Type.PinsItsTarget() && !draft.Pins.Equal(earlier.Pins)
		if same && !pinsAnew && room.Board.Status(earlier.ID).InForce() {
			return earlier
		}
	}
	return nil
}

func subset(ids, of []sections.ID) bool {
	return !slices.ContainsFunc(ids, func(id sections.ID) bool { return !slices.Contains(of, id) })
}

func sortedIDs(ids []sections.ID) []sections.ID {
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

// NeedStanding refuses a post that is withdrawn or superseded.
func NeedStanding(room *state.Room, post *sections.Post) error {
	switch room.Board.Status(post.ID) {
	case sections.Withdrawn:
		return reason.PostWithdrawn.Refuse(reason.Facts{ID: post.ID})
	case sections.Superseded:
		latest := room.Board.Latest(post)
		if latest == post {
			return reason.PostMarkedSuperseded.Refuse(reason.Facts{ID: post.ID})
		}
		return reason.PostSuperseded.Refuse(reason.Facts{ID: post.ID, OtherID: latest.ID})
	default:
		return nil
	}
}

// Conflicts returns the keys of what a post's decision rests on: its thread, its title and
// whatever it replaces or moves. Two posts that share a key are not written at the same time.
func Conflicts(post *sections.Post) []string {
	keys := []string{string(post.Entry())}
	if post.IsEntry() {
		keys = append(keys, string(post.Type)+" "+sections.FoldTitle(post.Title))
	}
	if post.Record.IsImported() {
		keys = append(keys, "record "+post.Record.Path)
	}
	linked := post.Supersedes
	if post.Data != nil {
		linked = slices.Concat(linked, post.Data.Tasks)
		if post.Data.From != "" {
			keys = append(keys, "work of "+post.Data.From)
		}
	}
	for _, id := range linked {
		keys = append(keys, string(id))
	}
	return keys
}
