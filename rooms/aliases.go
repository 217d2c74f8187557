package rooms

import (
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/claims"
	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/inbox"
	"whiteboard/rooms/internal/life"
	"whiteboard/rooms/internal/limits"
	"whiteboard/rooms/internal/overlap"
	"whiteboard/rooms/internal/posting"
	"whiteboard/rooms/internal/presence"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/summary"
	"whiteboard/rooms/internal/view"
	"whiteboard/rooms/internal/words"
	"whiteboard/rooms/internal/work"
	"whiteboard/sections"
)

// The names in this file are defined, and documented, beside their rules in internal/.

// What a caller gives.
type (
	// Limits bound what callers can make a Store do.
	Limits = limits.Limits
	// NewRoom is a room to create. Only Name is required.
	NewRoom = life.NewRoom
	// ArchiveLink names an archive for a room to close into. The token alone is enough.
	ArchiveLink = life.ArchiveLink
	// Text is what a caller writes into a post.
	Text = posting.Text
	// Entry is an entry to write.
	Entry = posting.Entry
	// Question is a question to ask.
	Question = posting.Question
	// Reply is a comment, dispute, resolve or withdraw to write.
	Reply = posting.Reply
	// CitedQuery picks posts that name places in a repository.
	CitedQuery = view.CitedQuery
	// CheckIn is a member's own word on how it is doing.
	CheckIn = presence.CheckIn
	// Since is where a replay of an inbox starts: after a post, or at a time.
	Since = inbox.Since
	// Lease is a request to claim or release paths.
	Lease = claims.Lease
	// Spec is a task's plan. What is left empty stays as it is.
	Spec = work.Spec
	// NewTask is a task to start.
	NewTask = work.NewTask
	// Advance is what a caller brings to a task's gates.
	Advance = work.Advance
	// Offer is a member's work, to hand over.
	Offer = work.Offer
	// Report is what a member's client has seen.
	Report = work.Report
	// Checkout is where a member edits.
	Checkout = state.Checkout
	// Partner is a member that edits the same files as the caller.
	Partner = overlap.Partner
)

// What a caller is shown of the board.
type (
	// PostView is a post with all that is derived about it. Its Body may be a part, or left out.
	PostView = view.PostView
	// Confirmation says who confirmed a post, and when.
	Confirmation = view.Confirmation
	// Page is a part of what was asked for.
	Page = view.Page
	// Listing is a page of titles, with the counts of the whole board.
	Listing = view.Listing
	// Count is how many standing entries a section or a channel has.
	Count = view.Count
	// Thread is a whole thread, or a part of one if it has Paging.
	Thread = view.Thread
	// Part picks a bounded part of a thread.
	Part = view.Part
	// Paging is what a part of a thread knows of the rest.
	Paging = view.Paging
	// ThreadContext is what a page shows around a part of a thread.
	ThreadContext = view.Context
	// ReplyOffer is a reply that a caller could make to a post.
	ReplyOffer = view.Offer
	// OpenDispute is a dispute without its text.
	OpenDispute = view.OpenDispute
	// TaskHistory has the posts that shaped a task.
	TaskHistory = view.TaskHistory
	// Exact marks an entry that comes from a form.
	Exact = posting.Exact
	// Seen is what a reviewer had before it.
	Seen = work.Seen
	// Span says where some posts lie in their list.
	Span = view.Span
	// Hit is a thread that matches a query.
	Hit = view.Hit
	// Written is the result of a write.
	Written = posting.Written
	// Outcome says what a write did.
	Outcome = posting.Outcome
	// Problem is a file that cannot be read, and why.
	Problem = format.Problem
)

// What a caller is shown of a room, its members and their work.
type (
	// RoomView describes a room.
	RoomView = life.RoomView
	// Info is how a room stands.
	Info = summary.Info
	// Behind names the members that have not seen the present text of something they read.
	Behind = summary.Behind
	// Unpublished is a standing entry whose file has changed in its author's worktree.
	Unpublished = summary.Unpublished
	// FileReport says how a published file stands in the worktree that it came from.
	FileReport = work.FileReport
	// Brief is all that a member needs to carry on.
	Brief = summary.Brief
	// Titles is the first few of some posts.
	Titles = summary.Titles
	// TaskBrief is an open task, and the step that it is at.
	TaskBrief = summary.TaskBrief
	// CitedClaim names the standing entries that cite a path which was just claimed.
	CitedClaim = claims.CitedClaim
	// Audit is what needs tidying in a room, and what each member has cost.
	Audit = summary.Audit
	// Finding is one thing to tidy.
	Finding = summary.Finding
	// Cost is a member's calls, and the bytes of their results.
	Cost = summary.Cost
	// Event is one line of a room's activity.
	Event = state.Event
	// EventView is an event with its post, if that is still there.
	EventView = view.EventView
	// MemberView is what is known of a member.
	MemberView = presence.MemberView
	// Addressee is what is known of whom a question is for.
	Addressee = presence.Addressee
	// Invitation is what one dispatched member is given.
	Invitation = access.Invitation
	// Rotated holds tokens that have replaced others. They are never shown again.
	Rotated = access.Rotated
	// ClaimView is a claim as it stands.
	ClaimView = claims.ClaimView
	// Leased is the result of Claim.
	Leased = claims.Leased
	// TaskView is how a task stands.
	TaskView = work.TaskView
	// TaskVerdict is a review of a task, without its text.
	TaskVerdict = work.Verdict
	// Tasks is a room's tasks: the open ones, and then the newest of the others.
	Tasks = work.Tasks
)

// What a caller is shown of its inbox.
type (
	// Inbox is what awaits a member.
	Inbox = inbox.Inbox
	// Duty is a question to answer, a handover to take, or a task to review.
	Duty = inbox.Duty
	// Riders are the items that come along with the result of another call.
	Riders = inbox.Riders
	// AlertSeen says who has seen an alert.
	AlertSeen = summary.AlertSeen
	// News is one thing that happened.
	News = inbox.News
	// NewsKind says why something is news.
	NewsKind = state.Kind
	// Attention counts what awaits a member.
	Attention = inbox.Attention
	// Glimpse is what awaits a member, in counts and ids: nobody else's text.
	Glimpse = inbox.Glimpse
	// WaitEnd says why a wait ended. It is empty if the call did not wait.
	WaitEnd = inbox.WaitEnd
)

// The modes of a room.
const (
	Volatile = format.Volatile
	Archive  = format.Archive
)

// The aliases with a fixed meaning.
const (
	Anonymous        = access.Anonymous
	Human            = access.Human
	DefaultModerator = access.DefaultModerator
)

// The outcomes of a write.
const (
	OutcomeCreated   = posting.OutcomeCreated
	OutcomeRevised   = posting.OutcomeRevised
	OutcomeUnchanged = posting.OutcomeUnchanged
)

// The kinds of news.
const (
	NewsPosted    = state.Posted
	NewsRevised   = state.Revised
	NewsEdited    = state.Edited
	NewsRemoved   = state.Removed
	NewsContested = state.Contested
	NewsNotice    = state.Notice
)

// The ends of a wait.
const (
	WaitReady    = inbox.WaitReady
	WaitTimedOut = inbox.WaitTimedOut
	WaitReplaced = inbox.WaitReplaced // by a newer wait of the same member
	WaitShutdown = inbox.WaitShutdown
	WaitRefused  = inbox.WaitRefused // too many are open
	WaitFutile   = inbox.WaitFutile  // the addressee cannot answer
)

// MaxHits is the most that one search returns.
const MaxHits = view.MaxHits

// Mask replaces every token in text, and reports whether there was one. A door
// applies it to all text that it passes on.
func Mask(text string) (string, bool) { return access.Mask(text) }

// ShellQuote returns text as one word of a POSIX shell, in which nothing is expanded.
func ShellQuote(word string) string { return words.ShellQuote(word) }

// Fence returns a Markdown code fence that text cannot close.
func Fence(text string) string { return words.Fence(text) }

// Spell writes a duration for a reader: "40 s", "12 min", "3 h 5 min", "4 days".
func Spell(d time.Duration) string { return words.Spell(d) }

// Diff returns the lines that differ between two posts' texts, in unified form
// with so many lines of context.
func Diff(before, after *sections.Post, context int) string { return view.Diff(before, after, context) }

// CitingPost is a post that names a place in a repository, with all of its pins.
type CitingPost = view.CitingPost

// The replies that a page can offer.
const (
	OfferAnswer   = view.OfferAnswer
	OfferComment  = view.OfferComment
	OfferApprove  = view.OfferApprove
	OfferReject   = view.OfferReject
	OfferRating   = view.OfferRating
	OfferChoose   = view.OfferChoose
	OfferDispute  = view.OfferDispute
	OfferConfirm  = view.OfferConfirm
	OfferResolve  = view.OfferResolve
	OfferReplace  = view.OfferReplace
	OfferRevert   = view.OfferRevert
	OfferWithdraw = view.OfferWithdraw
)
