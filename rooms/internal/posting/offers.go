package posting

import (
	"cmp"
	"slices"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/sections"
)

// Offers returns the replies that the caller could now make to a post of the room.
// It asks the rules that decide each of them, so that a page offers nothing that would be refused.
func Offers(room *state.Room, caller access.Caller, id sections.ID, now time.Time) []view.Offer {
	entry, target, err := room.Thread(id)
	if err != nil {
		return nil
	}
	draftOf := func(kind sections.Type) *sections.Post {
		return &sections.Post{Type: kind, Author: caller.Name(), Via: caller.Via}
	}
	var offers []view.Offer
	offerUnless := func(offer view.Offer, refusal error) {
		if refusal == nil {
			offers = append(offers, offer)
		}
	}
	offers = append(offers, view.OfferComment)
	offerUnless(view.OfferWithdraw, checkWithdrawal(room, caller, target))
	if target != entry && target.Type != sections.Answer {
		return offers
	}
	offerUnless(view.OfferDispute, checkDispute(room, entry, target))
	if citesCode(target) {
		offerUnless(view.OfferConfirm, checkReply(room, caller, draftOf(sections.Confirm), entry, target, now))
	}
	if earlierText(room.Board, target) != nil {
		_, refusal := DecideRevert(room, caller, id, draftOf(sections.Comment), now)
		offerUnless(view.OfferRevert, cmp.Or(refusal, checkRevertible(room, entry, target)))
	}
	if target == entry {
		offerUnless(view.OfferResolve, decideResolve(room, caller, draftOf(sections.Resolve), entry, target))
	} else if mayChoose(room, caller, entry, target) {
		offerUnless(view.OfferChoose, checkChoice(room, entry, target))
	}
	if entry.Type != sections.Question {
		return offers
	}
	answer, offer := draftOf(sections.Answer), view.OfferAnswer
	if target != entry {
		answer.Supersedes = []sections.ID{id}
		offer = view.OfferReplace
	}
	_, refusal := DecideAnswer(room, caller, entry.ID, *answer, now)
	offerUnless(offer, refusal)
	return offers
}

// citesCode reports whether a post has a file or a folder among its sources.
func citesCode(post *sections.Post) bool {
	isPath := func(cited sections.Citation) bool { return cited.Doubt != sections.Unlikely }
	return slices.ContainsFunc(sections.Citations(post.Sources...), isPath)
}
