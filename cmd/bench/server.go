package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"time"
)

// server is a process that listens on loopback.
type server struct {
	caller
	stop func()
}

var serverURL = regexp.MustCompile(`http://\S+`)

// launch returns once a program has printed its address.
func (b *bench) launch(program string, arguments ...string) server {
	command := exec.CommandContext(b.ctx, program, arguments...)
	command.Dir = b.scratch
	command.Stderr = os.Stderr
	out, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		b.fail(err)
		return server{caller: caller{bench: b}, stop: func() {}}
	}
	line, err := bufio.NewReader(out).ReadString('\n')
	b.check(err)
	stop := func() {
		httpClient.CloseIdleConnections()
		b.check(command.Process.Signal(os.Interrupt))
		_, _ = io.Copy(io.Discard, out)
		b.check(command.Wait())
	}
	return server{caller: caller{bench: b, url: serverURL.FindString(line)}, stop: stop}
}

// serve starts the built server on one of the run's data folders.
func (b *bench) serve(dataFolder string) server { return b.serveWith(b.binary, dataFolder) }

func (b *bench) serveWith(program, dataFolder string) server {
	return b.launch(program, "serve", "--host", "127.0.0.1", "--port", "0", "--data", b.scratchPath(dataFolder), "--calls-per-second", "0", "--log-level", "warn")
}

func (s server) metric(name string) float64 {
	page := s.fetch(http.MethodGet, "/metrics", http.Header{}, nil)
	found := regexp.MustCompile(`(?m)^` + name + ` (.*)$`).FindSubmatch(page)
	if found == nil {
		s.fail(fmt.Errorf("the server has no metric %s", name))
		return 0
	}
	value, err := strconv.ParseFloat(string(found[1]), 64)
	s.check(err)
	return value
}

func (s server) residentMemory() amount { return mebibytes(s.metric("process_resident_memory_bytes")) }

func (s server) awaitOpenWaits(count int) {
	for s.metric("whiteboard_open_waits") != float64(count) && s.ctx.Err() == nil {
		time.Sleep(time.Millisecond * time.Duration(1+count/50))
	}
}
