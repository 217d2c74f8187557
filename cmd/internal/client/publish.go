package client

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

const (
	// lookUpLimit allows for git in a large repository, even where the call has less time.
	lookUpLimit = 10 * time.Second
	// maxSuppliedBytes keeps a huge file out of a call. The server applies its own limit, which is usually lower.
	maxSuppliedBytes = 1 << 20
)

// supplyFile completes a call that names a file: the file's text is its content, and the path
// is one of its sources. It returns the pin that links the post to the file, or nil if the call names none.
func (s *Seat) supplyFile(ctx context.Context, args *Arguments) (*sections.Pin, error) {
	name := args.Text("file")
	if name == "" {
		return nil, nil
	}
	if args.Text("content") != "" {
		return nil, reason.FileAndContent.Err()
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lookUpLimit)
	defer cancel()
	file, err := s.Workspace.Publishable(ctx, s.WorkingDir, name)
	if err != nil {
		return nil, err
	}
	if len(file.Text) > maxSuppliedBytes {
		return nil, reason.FileNotPublishable.Refuse(reason.Facts{Path: name, Cause: "is larger than 1 MiB"})
	}
	args.Set("content", file.Text)
	return &sections.Pin{Cited: args.citeFile(file.Path), Path: file.Path, Hash: file.Hash, Published: true}, nil
}

// CanLink reports whether a write may give this as its argument file.
func (s *Seat) CanLink(ctx context.Context, name string) bool {
	file, err := s.Workspace.Publishable(ctx, s.WorkingDir, name)
	return err == nil && len(file.Text) <= maxSuppliedBytes
}

// IsFileRefusal reports whether Prepare failed because it could not supply the text of a file.
func IsFileRefusal(err error) bool {
	return slices.Contains([]reason.Reason{reason.FileAndContent, reason.FileNotTracked, reason.FileNotPublishable}, reason.Of(err))
}

// citeFile adds a file to the sources unless one cites it whole, and returns the key of that citation.
func (a *Arguments) citeFile(path string) string {
	sources, isList := a.sources()
	if isList && keyOfFile(sources, path) == "" && !slices.Contains(sources, path) {
		sources = append(sources, path)
		a.remove("sources")
		a.fields["sources"], _ = json.Marshal(sources) // strings cannot fail
	}
	if key := keyOfFile(sources, path); key != "" {
		return key
	}
	return path
}

// keyOfFile returns the key under which some sources cite a whole file, or "".
func keyOfFile(sources []string, path string) string {
	for _, cited := range sections.Citations(sources...) {
		if cited.Whole && slices.Contains(cited.Paths(), path) {
			return cited.Key()
		}
	}
	return ""
}

// publishedFile returns the pin of the file that a prepared call publishes, or nil.
func (a *Arguments) publishedFile() *sections.Pin {
	var pins sections.Pins
	_ = json.Unmarshal(a.fields["pins"], &pins) // most calls have none
	return pins.PublishedFile()
}
