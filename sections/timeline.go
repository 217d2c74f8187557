package sections

import "slices"

// timeline keeps a long list of posts, oldest first. A post that belongs far from the
// end is appended, and the list is sorted when it is next read. This keeps loading
// fast, because files are read in no order.
type timeline struct {
	posts    []*Post
	unsorted bool
}

func (t *timeline) add(post *Post) {
	const maxDistanceFromEnd = 64
	if !t.unsorted {
		earliest := max(0, len(t.posts)-maxDistanceFromEnd)
		for at := len(t.posts); at >= earliest; at-- {
			if at == 0 || Compare(t.posts[at-1], post) <= 0 {
				t.posts = slices.Insert(t.posts, at, post)
				return
			}
		}
	}
	t.posts = append(t.posts, post)
	t.unsorted = true
}

func (t *timeline) remove(post *Post) {
	if at, found := slices.BinarySearchFunc(t.sorted(), post, Compare); found {
		t.posts = slices.Delete(t.posts, at, at+1)
	}
}

func (t *timeline) sorted() []*Post {
	if t.unsorted {
		slices.SortFunc(t.posts, Compare)
		t.unsorted = false
	}
	return t.posts
}
