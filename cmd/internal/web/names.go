package web

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"whiteboard/rooms"
	"whiteboard/sections"
)

// A person's name belongs to the browsers that have signed in under it. Each keeps a sealed
// proof of that, apart from its sign-ins, so that the name outlasts a sign-out or a new token.
// A proof alone lets nobody in.
const (
	proofBytes = 8
	mostProofs = 80
	// proofLasts is the longest that browsers keep a cookie.
	proofLasts = 400 * 24 * time.Hour
)

// namesCookie is named after the server's secret and not its port, so that names outlast a change of port.
func (s *site) namesCookie() string { return "whiteboard-names-" + shortHash("names " + s.Secret)[:6] }

// proofOf covers the room's creation, since a later room may have the same name and other people.
func proofOf(room rooms.RoomView, name string) []byte {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%d\x00%s", room.Name, room.Created.UnixMicro(), sections.Slug(name)))
	return sum[:proofBytes]
}

func (v *visit) hasProof(room rooms.RoomView, name string) bool {
	wanted := proofOf(room, name)
	for proof := range slices.Chunk(v.openCookie(v.r, v.namesCookie()), proofBytes) {
		if bytes.Equal(proof, wanted) {
			return true
		}
	}
	return false
}

// rememberName gives the browser the proof of a name, in place of its oldest if it has too many.
func (v *visit) rememberName(room rooms.RoomView, name string) {
	if v.hasProof(room, name) {
		return
	}
	proofs := slices.Concat(proofOf(room, name), v.openCookie(v.r, v.namesCookie()))
	v.setCookie(v.namesCookie(), v.sealed(proofs[:min(len(proofs), mostProofs*proofBytes)]), proofLasts)
}

// ownsName reports whether a name in a room is this browser's: it has the proof, or a sign-in under it that still works.
func (v *visit) ownsName(room rooms.RoomView, name string) bool {
	if v.hasProof(room, name) {
		return true
	}
	earlier, found := v.grants.of(room.Name)
	if !found || sections.Slug(earlier.Name) != sections.Slug(name) {
		return false
	}
	_, err := v.roomOf(earlier)
	return err == nil
}
