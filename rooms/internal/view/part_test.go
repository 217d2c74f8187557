package view_test

import (
	"fmt"
	"math"
	"testing"

	"whiteboard/rooms/internal/roomtest"
	"whiteboard/rooms/internal/view"
	"whiteboard/sections"
)

func TestThePartsOfALongListAreBoundedAndAddUpToIt(t *testing.T) {
	const count = 130
	id := func(i int) sections.ID { return sections.ID(fmt.Sprint("n-", i)) }
	for name, test := range map[string]struct {
		post func(i int) post
		list func(*view.Thread) []view.PostView
		span func(*view.Paging) view.Span
		most int
	}{
		"replies": {
			func(i int) post { return post{ID: id(i), Type: sections.Comment, Thread: id(0)} },
			func(thread *view.Thread) []view.PostView { return thread.Replies },
			func(paging *view.Paging) view.Span { return paging.Replies }, 100,
		},
		"revisions": {
			func(i int) post { return post{ID: id(i), Type: sections.Note, Supersedes: ids{id(i - 1)}} },
			func(thread *view.Thread) []view.PostView { return thread.Revisions },
			func(paging *view.Paging) view.Span { return paging.Revisions }, 50,
		},
		"rivals": {
			func(i int) post { return post{ID: id(i), Type: sections.Note, Title: "Fees"} },
			func(thread *view.Thread) []view.PostView { return thread.Rivals },
			func(paging *view.Paging) view.Span { return paging.Rivals }, 5,
		},
	} {
		room := roomWith(post{ID: id(0), Type: sections.Note, Title: "Fees"})
		for i := 1; i <= count; i++ {
			roomtest.Put(room, test.post(i))
		}
		viewer := view.Of(room)
		chain := viewer.Chain(id(0), math.MaxInt).Revisions
		whole, err := viewer.Thread(id(0), chain)
		must(t, err)
		var joined []view.PostView
		for end := math.MaxInt32; end > 0; {
			part, err := viewer.ThreadPart(id(0), chain, view.Part{RepliesEnd: end, RevisionsEnd: end, RivalsEnd: end})
			must(t, err)
			equal(t, name+" in a part are few", len(test.list(part)) <= test.most, true)
			joined = append(test.list(part), joined...)
			end = test.span(part.Paging).Start
		}
		equal(t, name+" are all there", len(joined) >= count, true)
		equal(t, name, idsOf(joined), idsOf(test.list(whole)))
	}
}

func TestAHeadingNamesTheOldestOfManyRivals(t *testing.T) {
	room := roomWith()
	var all ids
	for i := range 30 {
		all = append(all, roomtest.Put(room, post{ID: sections.ID(fmt.Sprint("n-", 10+i)), Type: sections.Note, Title: "Fees"}).ID)
	}
	viewer := view.Of(room)
	equal(t, "of the first", viewer.Heading(viewer.Post(all[0])).ContestedBy, all[1:11])
	equal(t, "of the last", viewer.Heading(viewer.Post(all[29])).ContestedBy, all[:10])
}
