package sections

// Publishes reports whether the post's body was taken from this file, when its text had this hash.
func (p *Post) Publishes(path, hash string) bool {
	file := p.Pins.PublishedFile()
	return file != nil && file.Path == path && file.Hash == hash
}
