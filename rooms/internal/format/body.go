package format

import "whiteboard/storage"

// AsStored returns a post's body as it will read back from its file.
func AsStored(body string) string { return storage.NormalizeLineEnds(body) }
