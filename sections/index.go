package sections

import "slices"

// index keeps a list of posts for each key, oldest first. It keeps no empty list.
type index[K comparable] map[K][]*Post

// set adds a post to a key's list if present is true, and otherwise removes it.
func (x index[K]) set(key K, post *Post, present bool) {
	if present {
		x.add(key, post)
	} else {
		x.remove(key, post)
	}
}

func (x index[K]) has(key K, post *Post) bool {
	_, found := slices.BinarySearchFunc(x[key], post, Compare)
	return found
}

func (x index[K]) add(key K, post *Post) {
	list := x[key]
	if at, found := slices.BinarySearchFunc(list, post, Compare); !found {
		x[key] = slices.Insert(list, at, post)
	}
}

func (x index[K]) remove(key K, post *Post) {
	list := x[key]
	at, found := slices.BinarySearchFunc(list, post, Compare)
	if !found {
		return
	}
	if len(list) == 1 {
		delete(x, key)
		return
	}
	x[key] = slices.Delete(list, at, at+1)
}
