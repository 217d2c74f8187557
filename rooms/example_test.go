package rooms_test

import (
	"fmt"
	"os"

	"whiteboard/rooms"
	"whiteboard/sections"
)

func orPanic[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// The moderator writes a contract, and a worker with the room token reads it.
func Example() {
	dir := orPanic(os.MkdirTemp("", "whiteboard"))
	defer func() { _ = os.RemoveAll(dir) }()
	store := orPanic(rooms.Open(rooms.Defaults(dir)))
	defer func() { _ = store.Close() }()
	created := orPanic(store.Create(rooms.NewRoom{Name: "Payments"}))

	hub := orPanic(store.Enter(rooms.Caller{Token: created.MemberToken}))
	defer hub.Leave(0)
	orPanic(hub.Write(rooms.Entry{Section: "contracts", Title: "Amounts", Text: rooms.Text{Body: "They are cents."}}))

	worker := orPanic(store.Enter(rooms.Caller{Token: created.RoomToken, Author: "api"}))
	defer worker.Leave(0)
	for _, post := range orPanic(worker.Read(sections.Filter{Section: "contracts"}, "", "")).Posts {
		fmt.Printf("%s by %s [%s]: %s\n", post.Title, post.Author, post.Status, post.Body)
	}
	// Output: Amounts by context-oracle [current]: They are cents.
}
