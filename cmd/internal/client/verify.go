package client

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/workspace"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

// VerifyOptions say what Verify looks at, and what it writes.
type VerifyOptions struct {
	// IDs are the posts to check. None means all that stand.
	IDs []string
	// Since limits it to the files that differ from a commit.
	Since string
	// Fix pins again what has moved. Dispute disputes what held at Since and has changed.
	Fix, Dispute bool
}

// Verify judges the citations of the room and of its archive against the worktree.
// If a write fails, it returns the error together with what it found.
func (s *Seat) Verify(ctx context.Context, options VerifyOptions) (*Verification, error) {
	if options.Dispute && options.Since == "" {
		return nil, reason.DisputeNeedsSince.Err()
	}
	checkout := s.Workspace.Checkout()
	var difference *workspace.Difference
	var err error
	if options.Since != "" {
		difference, err = checkout.Since(ctx, options.Since)
		if err != nil {
			return nil, reason.NoSuchCommit.Refuse(reason.Facts{Cause: err.Error()})
		}
	}
	posts, err := s.fetchCiting(ctx, tools.CitedArgs{IDs: options.IDs})
	if err != nil {
		return nil, err
	}
	var broken map[*workspace.Finding]bool
	posts = judged(posts, func(cites []workspace.Cites) [][]*workspace.Finding {
		findings := checkout.Verify(ctx, cites)
		if difference != nil {
			broken = difference.Broken(ctx, slices.Concat(findings...))
			for i := range findings {
				findings[i] = slices.DeleteFunc(findings[i], func(f *workspace.Finding) bool { return !broken[f] && !difference.Concerns(f) })
			}
		}
		return findings
	})
	result := newVerification(ctx, checkout, posts)
	if ctx.Err() != nil { // The verdicts may be those of an interrupted git.
		return nil, ctx.Err()
	}
	if options.Fix {
		err = s.fix(ctx, checkout, posts, result)
	}
	if options.Dispute && err == nil {
		err = s.dispute(ctx, posts, broken, result)
	}
	return result, err
}

func (s *Seat) fix(ctx context.Context, checkout *workspace.Checkout, posts []*Citing, result *Verification) error {
	posts = slices.DeleteFunc(slices.Clone(posts), func(post *Citing) bool { return !post.isConfirmable() })
	findings := make([][]*workspace.Finding, len(posts))
	dates := make([]time.Time, len(posts))
	for i, post := range posts {
		findings[i] = post.Findings
		dates[i] = post.Created
	}
	for i, pins := range checkout.Fix(ctx, findings, dates) {
		if pins == nil {
			continue
		}
		who, err := s.writerFor(posts[i])
		if err != nil {
			return err
		}
		args := tools.RepinArgs{Who: who, ID: string(posts[i].ID), Pinned: tools.Pinned{Pins: pins}}
		if _, err := CallPatiently(ctx, s, "repin", args); err != nil {
			return err
		}
		result.Repinned = append(result.Repinned, posts[i].ID)
	}
	return nil
}

func (s *Seat) dispute(ctx context.Context, posts []*Citing, broken map[*workspace.Finding]bool, result *Verification) error {
	head := s.Workspace.Head(ctx)
	for _, post := range posts {
		var keys, identities []string
		for _, f := range post.Findings {
			if broken[f] {
				keys = append(keys, "`"+f.Cited.Key()+"`")
				identities = append(identities, f.Identity())
			}
		}
		if len(keys) == 0 || !post.isConfirmable() {
			continue
		}
		who, err := s.writerFor(post)
		if err != nil {
			return err
		}
		written, err := As[rooms.Written](CallPatiently(ctx, s, "drift", tools.DriftArgs{
			Who: who, ID: string(post.ID), Key: fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(identities, "\n")))),
			Content: fmt.Sprintf("The code that this cites has changed by commit %.12s: %s. Confirm it if it still holds, or revise it.", head.Commit, strings.Join(keys, ", ")),
		}))
		if err != nil {
			return err
		}
		if written.Outcome != rooms.OutcomeUnchanged {
			result.Disputed = append(result.Disputed, post.ID)
		}
	}
	return nil
}

// writerFor returns who writes to a post's thread. It is empty where the seat's own membership does.
func (s *Seat) writerFor(post *Citing) (tools.Who, error) {
	keys, _ := s.Keyring.Read()
	archive := s.findArchive(keys, post.Room)
	switch {
	case archive != nil && !archive.Dead && (post.Archive != "" || s.Given == tools.Who{}):
		return tools.Who{Room: archive.Room, Token: archive.Token, Author: archive.Alias}, nil
	case post.Archive != "":
		return tools.Who{}, reason.NotInArchive.Refuse(reason.Facts{ID: post.ID, OtherRoom: post.Archive})
	}
	return tools.Who{}, nil
}

// CallPatiently is Call for one of many writes in a row. It waits while the rate limit refuses.
func CallPatiently[A any](ctx context.Context, s *Seat, operation string, args A) (*Reply, error) {
	const pause = 200 * time.Millisecond
	for {
		reply, err := Call(ctx, s, operation, args)
		if rooms.CodeOf(err) != rooms.CodeRateLimited {
			return reply, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause):
		}
	}
}
