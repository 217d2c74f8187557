package storage_test

import (
	"fmt"
	"log"
	"os"

	"whiteboard/storage"
)

func ExampleFolder_Write() {
	dir, err := os.MkdirTemp("", "example-")
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	folder, err := storage.Open(dir, nil)
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = folder.Close() }()

	// Once Write returns, the file survives a loss of power.
	if err := folder.Write("note.md", []byte("Amounts are cents.")); err != nil {
		log.Panic(err)
	}
	data, err := folder.Read("note.md")
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(string(data))
	// Output: Amounts are cents.
}

func ExampleDocument_Edit() {
	doc, err := storage.ParseDocument([]byte("---\nStatus: draft\ntitle: Cents # agreed\n---\nFloats lose money.\n"))
	if err != nil {
		log.Panic(err)
	}
	type stamp struct {
		Status string `yaml:"status"`
	}
	edited, err := doc.Edit([]string{"status"}, stamp{Status: "superseded"})
	if err != nil {
		log.Panic(err)
	}
	fmt.Print(string(edited))
	// Output:
	// ---
	// title: Cents # agreed
	// status: superseded
	// ---
	// Floats lose money.
}
