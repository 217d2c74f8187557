package sections

import "slices"

// timeline keeps a long list of posts, oldest first. Posts that come far out of
// order, as all do when a board is read from files, are sorted in when it is next used.
type timeline struct {
	posts    []*Post
	unsorted bool
}

func (t *timeline) add(post *Post) {
	const nearTheEnd = 64
	at := len(t.posts)
	for !t.unsorted && at > 0 && Compare(post, t.posts[at-1]) < 0 {
		if at--; len(t.posts)-at > nearTheEnd {
			at, t.unsorted = len(t.posts), true
		}
	}
	t.posts = slices.Insert(t.posts, at, post)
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
