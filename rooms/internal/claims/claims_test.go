package claims_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/claims"
	"whiteboard/rooms/internal/presence"
	"whiteboard/rooms/internal/roomtest"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

var (
	start         = roomtest.Start
	hub, ann, bob = roomtest.Member("hub"), roomtest.Member("ann"), roomtest.Member("bob")
)

func claim(paths ...string) claims.Lease { return claims.Lease{Paths: paths, Duration: time.Hour} }

func release(paths ...string) claims.Lease {
	return claims.Lease{Paths: paths, Duration: time.Hour, Release: true}
}

func forced(lease claims.Lease) claims.Lease {
	lease.Force = true
	return lease
}

// ask makes a request at the start, and fails the test unless it is refused for this reason, or with "" granted.
func ask(t *testing.T, room *state.Room, caller access.Caller, lease claims.Lease, refusal reason.Reason) *claims.Leased {
	t.Helper()
	change, err := claims.Decide(room, caller, lease, start)
	roomtest.WantReason(t, err, refusal)
	return claims.Apply(room, caller, change, start)
}

// wantStanding compares the standing claims with a sorted list such as "ann:api bob:web".
func wantStanding(t *testing.T, room *state.Room, now time.Time, want string) {
	t.Helper()
	var held []string
	for _, standing := range claims.Standing(room, now) {
		held = append(held, standing.Holder+":"+standing.Path)
	}
	slices.Sort(held)
	if got := strings.Join(held, " "); got != want {
		t.Errorf("the claims are %q, want %q", got, want)
	}
}

func TestWhatARequestClaims(t *testing.T) {
	for _, row := range []struct {
		name    string
		lease   claims.Lease
		want    string
		refusal reason.Reason
	}{
		{"several spellings of one folder", claim("api/", " ./api", "web/../api"), "ann:api", ""},
		{"a Windows path", claim(`api\a.go`), "ann:api/a.go", ""},
		{"a pattern claims the folder above its first wildcard", claim("src/**/*.go"), "ann:src", ""},
		{"a pattern at the top claims everything", claim("*.go"), "ann:.", ""},
		{"other wildcards", claim("a/file[0-9].go", "b/{x,y}.go", "c/x?.go"), "ann:a ann:b ann:c", ""},
		{"a bracketed folder is no pattern", claim("app/[id]/page.tsx", "[x]"), "ann:[x] ann:app/[id]/page.tsx", ""},
		{"a name that starts with two dots", claim("..data"), "ann:..data", ""},
		{"fifty paths", claim(slices.Repeat([]string{"a"}, 50)...), "ann:a", ""},
		{"fifty-one paths", claim(slices.Repeat([]string{"a"}, 51)...), "", reason.TooManyPaths},
		{"no paths", claim(), "", reason.PathsEmpty},
		{"a blank path beside a good one", claim("api", " "), "", reason.PathEmpty},
		{"too long a path", claim(strings.Repeat("a", 501)), "", reason.PathTooLong},
		{"an absolute path", claim("/src"), "", reason.PathAbsolute},
		{"a path in the home folder", claim("~/src"), "", reason.PathAbsolute},
		{"a path on a drive", claim(`C:\src`), "", reason.PathAbsolute},
		{"a path outside the repository", claim("api/../../x"), "", reason.PathOutside},
		{"no time", claims.Lease{Paths: []string{"a"}}, "", reason.BadLease},
		{"longer than a room lives", claims.Lease{Paths: []string{"a"}, Duration: 721 * time.Hour}, "", reason.BadLease},
		{"an essay as the note", claims.Lease{Paths: []string{"a"}, Duration: time.Hour, Note: strings.Repeat("x", 501)}, "", reason.ArgumentTooLong},
	} {
		t.Run(row.name, func(t *testing.T) {
			room := roomtest.New("ann")
			ask(t, room, ann, row.lease, row.refusal)
			wantStanding(t, room, start, row.want)
		})
	}
}

func TestARouteInAPathIsNoPattern(t *testing.T) {
	for _, row := range []struct{ path, folder string }{ // without a folder, the path claims itself
		{path: "app/[[...slug]]/page.tsx"},
		{path: "app/[...slug]/page.tsx"},
		{path: "pages/[id].tsx"},
		{path: "app/(group)/@modal/(.)photo/page.tsx"},
		{path: "routes/[a]-[b]/+page.svelte"},
		{path: "routes/[[lang]]/[id=integer]/+page.svelte"},
		{path: "routes/@[handle]/+page.svelte"},
		{path: "routes/docs[...path]/+page.svelte"},
		{path: "pages/users-[group]/page-[[number]].vue"},
		{path: "routes/sitemap[.]xml.ts"},
		{path: "routes/{-$lang}/post-{$id}.tsx"},
		{path: "app/[[...slug]]/*.tsx", folder: "app/[[...slug]]"},
		{path: "pages/[id].{ts,tsx}", folder: "pages"},
		{path: "pages/[a]*[b]", folder: "pages"},
		{path: "logs/day-[0-9].txt", folder: "logs"},
		{path: "logs/day-[a-f].txt", folder: "logs"},
		{path: "src/main.[ch]", folder: "src"},
	} {
		t.Run(row.path, func(t *testing.T) {
			room := roomtest.New("ann")
			ask(t, room, ann, claim(row.path), "")
			wantStanding(t, room, start, "ann:"+cmp.Or(row.folder, row.path))
		})
	}
}

func TestARequestAmongOtherClaims(t *testing.T) {
	const before = "ann:src/api ann:web"
	for _, row := range []struct {
		name    string
		caller  access.Caller
		lease   claims.Lease
		want    string
		refusal reason.Reason
		notices int
	}{
		{name: "a file below a claim", caller: bob, lease: claim("src/api/a.go"), refusal: reason.PathClaimed},
		{name: "a folder above a claim", caller: bob, lease: claim("src"), refusal: reason.PathClaimed},
		{name: "the whole repository", caller: bob, lease: claim("."), refusal: reason.PathClaimed},
		{name: "a free path with a taken one gets neither", caller: bob, lease: claim("docs", "web"), refusal: reason.PathClaimed},
		{name: "a folder whose name only starts the same", caller: bob, lease: claim("web-old"), want: before + " bob:web-old"},
		{name: "the holder claims again", caller: ann, lease: claim("web")},
		{name: "the holder releases the folder above one claim", caller: ann, lease: release("src"), want: "ann:web"},
		{name: "the holder releases a file inside its claim", caller: ann, lease: release("web/a.js")},
		{name: "another member releases it", caller: bob, lease: release("web")},
		{name: "a caller with no name", caller: roomtest.Typed(""), lease: claim("docs"), refusal: reason.AliasNeeded},
		{name: "the moderator without force", caller: hub, lease: claim("web"), refusal: reason.PathClaimed},
		{name: "the moderator takes it by force", caller: hub, lease: forced(claim("web")), want: "ann:src/api hub:web", notices: 1},
		{name: "the moderator frees it by force", caller: hub, lease: forced(release("web")), want: "ann:src/api", notices: 1},
		{name: "a member uses force", caller: bob, lease: forced(claim("web")), refusal: reason.ModeratorForces},
		{name: "the moderator's typed name uses force", caller: roomtest.Typed("hub"), lease: forced(claim("web")), refusal: reason.ModeratorForces},
	} {
		t.Run(row.name, func(t *testing.T) {
			room := roomtest.New("ann", "bob")
			ask(t, room, ann, claim("src/api", "web"), "")
			ask(t, room, row.caller, row.lease, row.refusal)
			wantStanding(t, room, start, cmp.Or(row.want, before))
			if got := len(room.Member("ann").News); got != row.notices {
				t.Errorf("the holder has %d notices, want %d", got, row.notices)
			}
		})
	}
}

func TestCaseAndUnicodeFormDoNotTellPathsApart(t *testing.T) {
	const composed, decomposed = "caf\u00e9.md", "cafe\u0301.md"
	for _, row := range []struct {
		name, held string
		caller     access.Caller
		lease      claims.Lease
		want       string
		refusal    reason.Reason
	}{
		{"another case", "Src/App.ts", bob, claim("src/app.ts"), "ann:Src/App.ts", reason.PathClaimed},
		{"a folder above", "Src/App.ts", bob, claim("SRC"), "ann:Src/App.ts", reason.PathClaimed},
		{"a file below", "Src", bob, claim("src/app.ts"), "ann:Src", reason.PathClaimed},
		{"a decomposed accent", composed, bob, claim(decomposed), "ann:" + composed, reason.PathClaimed},
		{"a composed capital", decomposed, bob, claim("CAF\u00c9.md"), "ann:" + decomposed, reason.PathClaimed},
		{"a final sigma", "οδος", bob, claim("ΟΔΟΣ"), "ann:οδος", reason.PathClaimed},
		{"a name without the accent is another", composed, bob, claim("cafe.md"), "ann:" + composed + " bob:cafe.md", ""},
		{"the holder renews it", "Src", ann, claim("src", "SRC"), "ann:src", ""},
		{"the holder releases it", "Src/App.ts", ann, release("src"), "", ""},
	} {
		t.Run(row.name, func(t *testing.T) {
			room := roomtest.New("ann", "bob")
			ask(t, room, ann, claim(row.held), "")
			ask(t, room, row.caller, row.lease, row.refusal)
			wantStanding(t, room, start, row.want)
		})
	}
}

func TestWhatATypedNameDoesToClaims(t *testing.T) {
	dana := roomtest.Person(roomtest.New(), "dana")
	for _, row := range []struct {
		name    string
		holder  access.Caller
		refusal reason.Reason
		// afterRelease and afterLeft are the claims that stand once the typed name has said so.
		afterRelease, afterLeft string
	}{
		{"the moderator's claim stays", hub, reason.HolderReleases, "hub:api", "hub:api"},
		{"a person's claim stays", dana, reason.HolderReleases, "dana:api", "dana:api"},
		{"an ordinary member's claim ends, since the room token could rejoin as it", ann, "", "", ""},
		{"a claim under the moderator's typed name can be released", roomtest.Typed("hub"), "", "", "hub:api"},
	} {
		t.Run(row.name, func(t *testing.T) {
			typed := roomtest.Typed(row.holder.Alias)
			claimed := func() *state.Room {
				room := roomtest.New("ann")
				roomtest.Person(room, "dana")
				ask(t, room, row.holder, claim("api"), "")
				return room
			}
			ask(t, claimed(), typed, claim("api"), row.refusal)
			ask(t, claimed(), typed, claim("API"), row.refusal)

			room := claimed()
			ask(t, room, typed, release(), row.refusal)
			wantStanding(t, room, start, row.afterRelease)

			room = claimed()
			claims.ReleaseAll(room, typed)
			wantStanding(t, room, start, row.afterRelease)

			room = claimed()
			presence.Declare(room, typed, state.Left, start)
			wantStanding(t, room, start, row.afterLeft)
		})
	}
}

func TestHowLongALeaseLasts(t *testing.T) {
	later := start.Add(30 * time.Minute)
	for _, row := range []struct {
		name      string
		meanwhile func(*state.Room)
		lasts     time.Duration
	}{
		{"the holder makes no more calls", func(*state.Room) {}, time.Hour},
		{"the holder calls again", func(room *state.Room) { presence.RecordContact(room, ann, later) }, 90 * time.Minute},
		{"the holder is done, but has not left", func(room *state.Room) { presence.Declare(room, ann, state.Done, start) }, time.Hour},
		{"the server restarts", func(room *state.Room) { room.Server.Started = later }, 90 * time.Minute},
	} {
		t.Run(row.name, func(t *testing.T) {
			room := roomtest.New("ann")
			ask(t, room, ann, claim("api"), "")
			row.meanwhile(room)
			wantStanding(t, room, start.Add(row.lasts-1), "ann:api")
			wantStanding(t, room, start.Add(row.lasts), "")
		})
	}
}

func TestALapsedLeaseDoesNotComeBackWithItsHolder(t *testing.T) {
	room, later := roomtest.New("ann"), start.Add(2*time.Hour)
	ask(t, room, ann, claim("api"), "")
	claims.DropLapsed(room, later)
	presence.RecordContact(room, ann, later)
	wantStanding(t, room, later, "")
}

func TestAClaimShowsItsNoteItsEndAndASilentHolder(t *testing.T) {
	room, later := roomtest.New("ann", "bob"), start.Add(15*time.Minute)
	leased := ask(t, room, ann, claims.Lease{Paths: []string{"api"}, Duration: 20 * time.Minute, Note: "handlers"}, "")
	want := claims.ClaimView{Path: "api", Holder: "ann", Note: "handlers", Until: start.Add(20 * time.Minute)}
	if !slices.Equal(leased.Claimed, []claims.ClaimView{want}) {
		t.Errorf("claimed %+v, want %+v", leased.Claimed, want)
	}
	want.HolderSilent = true
	if got := claims.Views(room, room.Claims, later); !slices.Equal(got, []claims.ClaimView{want}) {
		t.Errorf("later it is %+v, want %+v", got, want)
	}
	_, err := claims.Decide(room, bob, claim("api"), later)
	roomtest.WantReason(t, err, reason.PathClaimed)
}

func TestAFullRoomRenewsClaimsButTakesNoMore(t *testing.T) {
	room := roomtest.New("ann")
	var held state.Claims
	for i := range 4999 {
		held = append(held, state.Claim{Path: fmt.Sprint(i), Holder: "ann", Minutes: 60, Taken: start})
	}
	room.SetClaims(held)
	ask(t, room, ann, claim("last"), "")
	ask(t, room, ann, claim("last"), "")
	ask(t, room, ann, claim("more"), reason.TooManyClaims)
}

func TestATakeoverMovesClaims(t *testing.T) {
	for _, row := range []struct {
		name  string
		held  state.Claim
		taker access.Caller
		// want is what stands after the takeover of ann's "api", and afterTyped once the taker's typed name has released all that it may.
		want, afterTyped string
	}{
		{"the taker gets the path", state.Claim{Holder: "ann", Path: "api"}, hub, "hub:api", "hub:api"},
		{"a typed taker can release what it took", state.Claim{Holder: "ann", Path: "api"}, roomtest.Typed("hub"), "hub:api", ""},
		{"a third member holds the path by now", state.Claim{Holder: "bob", Path: "api/a.go"}, hub, "bob:api/a.go", "bob:api/a.go"},
		{"the giver has claimed something since", state.Claim{Holder: "ann", Path: "web", Taken: start.Add(1)}, hub, "ann:web hub:api", "ann:web hub:api"},
		{"a typed taker does not replace the moderator's own claim", state.Claim{Holder: "hub", Path: "api"}, roomtest.Typed("hub"), "hub:api", "hub:api"},
	} {
		t.Run(row.name, func(t *testing.T) {
			room := roomtest.New("ann", "bob")
			row.held.Minutes = 60
			room.SetClaims(state.Claims{row.held})
			claims.PassOn(room, &sections.Post{
				Author: row.taker.Alias, Via: row.taker.Via, Created: start, Data: &sections.Data{From: "ann", Claims: []string{"api", "../outside"}},
			}, start)
			wantStanding(t, room, start, row.want)
			claims.ReleaseAll(room, roomtest.Typed(row.taker.Alias))
			wantStanding(t, room, start, row.afterTyped)
		})
	}
}

func TestAPathHasOneHolderIfATakeoverComesWhileAClaimIsSaved(t *testing.T) {
	room := roomtest.New("ann", "bob")
	change, err := claims.Decide(room, bob, claim("api/a.go"), start)
	roomtest.WantReason(t, err, "")
	claims.PassOn(room, &sections.Post{Author: "hub", Created: start, Data: &sections.Data{From: "ann", Claims: []string{"api", "web"}}}, start)
	claims.Apply(room, bob, change, start)
	wantStanding(t, room, start, "bob:api/a.go hub:web")
}
