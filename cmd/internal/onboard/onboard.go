// Package onboard takes a repository from nothing to an archive that knows its decisions. It is `whiteboard init`.
package onboard

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/record"
	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/workspace"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// Options replace what Init would find out by itself. All may be empty. The person and the token are the seat's.
type Options struct {
	Archive, Repository string
	// Record holds folders, from the current folder or else from the root.
	Record []string
	// KeepAddress records the server's address as this repository's.
	KeepAddress bool
	Progress    func(done, total int)
}

// Init creates or joins the repository's archive, completes its settings and imports its records.
// Whatever it refuses, it refuses before any change. If a later step fails, it returns what it has done too.
func Init(ctx context.Context, seat *client.Seat, options Options) (*Result, error) {
	settings, err := readSettings(seat.Workspace, &options)
	if err != nil {
		return nil, err
	}
	if _, err := seat.Health(ctx); err != nil {
		return nil, err
	}
	found, err := findFolders(ctx, seat.Workspace)
	if err != nil {
		return nil, err
	}
	result := &Result{Server: seat.URL, Record: firstFilled(settings.Record, options.Record, found)}
	result.Unlisted = slices.DeleteFunc(slices.Clone(found), func(folder string) bool { return workspace.IsWithin(folder, result.Record...) })
	result.Repository = cmp.Or(settings.Repository, options.Repository, seat.Workspace.UsualName(ctx))
	if result.Repository == "" {
		return nil, reason.InitNeedsName.Refuse(reason.Facts{Argument: "--repository"})
	}
	choice, err := chooseArchive(ctx, seat, settings.Archive, options.Archive, result.Repository)
	if err != nil {
		return nil, err
	}
	result.Archive = choice.name
	result.wasNamed = choice.inSettings
	edit, err := planEdit(seat.Workspace, missingSettings(settings, result))
	if err != nil {
		return nil, err
	}
	if err := seat.Keyring.Update(func(*client.Keys) {}); err != nil { // A token that cannot be kept must not be issued.
		return nil, err
	}
	who, err := enterArchive(ctx, seat, choice, result)
	if result.How == "" {
		return nil, err
	}
	if err == nil {
		err = remember(seat, who, options.KeepAddress)
	}
	if err == nil && edit != nil {
		err = edit.apply()
		result.SettingsChanged = err == nil
	}
	if err == nil && len(result.Record) > 0 {
		result.Import, err = importRecord(ctx, *seat, who, result, options.Progress)
	}
	return result, err
}

// readSettings returns the worktree's settings. It puts the options in the same form, and refuses one that contradicts them.
func readSettings(worktree *workspace.Workspace, options *Options) (workspace.Settings, error) {
	settings, err := worktree.Settings()
	if !worktree.IsRepository() {
		return settings, reason.InitNeedsRepository.Err()
	}
	if err != nil {
		return settings, reason.BadSettings.Refuse(reason.Facts{Cause: err.Error()})
	}
	options.Archive = sections.Slug(options.Archive)
	options.Repository = sections.Slug(options.Repository)
	options.Record, err = foldersNamed(worktree, options.Record)
	if err != nil {
		return settings, err
	}
	isUnlisted := func(folder string) bool { return !workspace.IsWithin(folder, settings.Record...) }
	switch {
	case settings.Archive != "" && options.Archive != "" && options.Archive != settings.Archive:
		err = reason.SettingsDiffer.Refuse(reason.Facts{Argument: "archive", Given: settings.Archive})
	case settings.Repository != "" && options.Repository != "" && options.Repository != settings.Repository:
		err = reason.SettingsDiffer.Refuse(reason.Facts{Argument: "repository", Given: settings.Repository})
	case len(settings.Record) > 0 && slices.ContainsFunc(options.Record, isUnlisted):
		err = reason.SettingsDiffer.Refuse(reason.Facts{Argument: "record", Given: strings.Join(settings.Record, ", ")})
	}
	return settings, err
}

// foldersNamed returns the paths from the root of the folders that a person typed.
func foldersNamed(worktree *workspace.Workspace, typed []string) ([]string, error) {
	var folders []string
	for _, name := range typed {
		fromHere, _ := filepath.Abs(name)
		folder, inside := worktree.Relative(fromHere)
		if !inside || !isFolder(worktree, folder) {
			folder = path.Clean(filepath.ToSlash(name))
		}
		if !isFolder(worktree, folder) {
			return nil, reason.NoSuchRecordFolder.Refuse(reason.Facts{Given: name})
		}
		folders = append(folders, folder)
	}
	return folders, nil
}

func firstFilled(lists ...[]string) []string {
	for _, list := range lists {
		if len(list) > 0 {
			return list
		}
	}
	return []string{}
}

func missingSettings(settings workspace.Settings, result *Result) []setting {
	var missing []setting
	if settings.Archive == "" {
		missing = append(missing, newSetting("archive", result.Archive))
	}
	if settings.Repository == "" {
		missing = append(missing, newSetting("repository", result.Repository))
	}
	if len(settings.Record) == 0 && len(result.Record) > 0 {
		missing = append(missing, newSetting("record", result.Record))
	}
	return missing
}

// remember records in the keyring that this repository is joined, and if asked where its server is.
func remember(seat *client.Seat, who tools.Who, keepAddress bool) error {
	if err := seat.Join(who.Token); err != nil || !keepAddress {
		return err
	}
	return seat.Keyring.Update(func(keys *client.Keys) { keys.SetProject(seat.Workspace.Repository, seat.URL) })
}

// importRecord imports the worktree's records. On another branch of a repository that
// is set up already, it imports the default branch's, since the rest is not merged.
func importRecord(ctx context.Context, seat client.Seat, who tools.Who, result *Result, progress func(done, total int)) (*record.Outcome, error) {
	seat.Given = who
	room, err := roomOf(ctx, &seat, who)
	if err != nil {
		return nil, err
	}
	moderates := room.Moderator == who.Author && client.IsMemberToken(who.Token)
	options := record.Options{OnlyRecords: !moderates, Progress: progress}
	branch := seat.Workspace.DefaultBranch(ctx)
	if branch.Commit != "" && branch.Name != seat.Workspace.Head(ctx).Branch && !result.SettingsChanged {
		if folders, _ := seat.Workspace.RecordAt(ctx, branch.Commit); len(folders) > 0 {
			options.Commit = branch.Commit
			result.Branch = branch.Name
		}
	}
	return record.Import(ctx, &seat, options)
}
