package format

import (
	"time"

	"whiteboard/sections"
)

// StampOf returns the stamp that a post's status earns it.
func (c *Catalog) StampOf(post *sections.Post) Stamp { return c.stampFor(&File{Post: post}) }

// EncodeStamped is Encode with a stamp. It is the same for a post however its own file was typed.
func EncodeStamped(post *sections.Post, stamp Stamp) ([]byte, error) {
	data, err := Encode(post)
	if err != nil || stamp.Status == "" {
		return data, err
	}
	file, err := Decode("", data, time.Time{}, time.Time{})
	if err != nil {
		return nil, err
	}
	return Restamp{file, stamp}.Apply(data, time.Time{})
}

// AsRead returns a post as it will be read back from its file, or why it could not be. It must have an id and a time.
func AsRead(post *sections.Post) (*sections.Post, error) {
	data, err := Encode(post)
	if err != nil {
		return nil, err
	}
	file, err := Decode("", data, time.Time{}, time.Time{})
	if err != nil {
		return nil, err
	}
	return file.Post, nil
}

// RecordID returns the id of a record's first version. It is the same in every archive.
func RecordID(repository, path string) sections.ID {
	return DeriveID(sections.Decision, time.Time{}, repository+"/"+path)
}
