package main

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// readUntilInterrupted returns what read returns, or an error as soon as ctx ends. The program catches Ctrl-C
// in order to end ctx, so a plain read of a terminal or a pipe would go on waiting.
func readUntilInterrupted(ctx context.Context, read func() ([]byte, error)) ([]byte, error) {
	type outcome struct {
		data []byte
		err  error
	}
	done := make(chan outcome, 1)
	go func() {
		data, err := read()
		done <- outcome{data, err}
	}()
	select {
	case result := <-done:
		return result.data, result.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// standardInput is every command's input. Its reads fail once ctx has ended.
type standardInput struct {
	ctx context.Context //nolint:containedctx // Read cannot take one
}

func (in standardInput) Read(into []byte) (int, error) {
	buffer := make([]byte, len(into)) // a read that is given up must not write to into
	data, err := readUntilInterrupted(in.ctx, func() ([]byte, error) {
		count, err := os.Stdin.Read(buffer)
		return buffer[:count], err
	})
	return copy(into, data), err
}

// askHidden reads one line from the terminal for each prompt, without showing it. However it ends, the terminal is as it was.
func askHidden(command *cobra.Command, prompts ...string) (lines []string, err error) {
	descriptor := int(os.Stdin.Fd())
	before, err := term.MakeRaw(descriptor)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, term.Restore(descriptor, before)) }()
	terminal := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{command.InOrStdin(), command.ErrOrStderr()}, "")
	for _, prompt := range prompts {
		line, err := terminal.ReadPassword(prompt)
		if errors.Is(err, io.EOF) { // Ctrl-C or Ctrl-D
			err = errors.New("cancelled")
		}
		if err != nil {
			command.PrintErr("\r\n")
			return nil, err
		}
		lines = append(lines, line)
	}
	return lines, nil
}
