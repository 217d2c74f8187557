package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/config"
	"whiteboard/cmd/internal/demo"
	"whiteboard/cmd/internal/server"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
	"whiteboard/storage"
)

// addSettings gives a command --config and the flags of some settings, or of all.
func addSettings(command *cobra.Command, only ...string) {
	command.Flags().String("config", "", "a settings file")
	for _, setting := range config.Defaults().Settings() {
		if len(only) == 0 || slices.Contains(only, setting.Flag) {
			value := &rawFlag{text: setting.Value.String(), kind: setting.Value.Type()}
			flag := command.Flags().VarPF(value, setting.Flag, "", setting.Doc+" ("+setting.Env+")")
			if value.kind == "bool" {
				flag.NoOptDefVal = "true"
			}
		}
	}
}

// rawFlag keeps a flag's text as it is, so that config checks it like a value from any other source.
type rawFlag struct{ text, kind string }

func (f *rawFlag) String() string { return f.text }
func (f *rawFlag) Type() string   { return f.kind }

func (f *rawFlag) Set(text string) error {
	f.text = text
	return nil
}

// readsLocalFile is the annotation of a command that reads ./config.yaml unasked.
const readsLocalFile = "reads-local-file"

func loadSettings(command *cobra.Command) (*config.Config, error) {
	sources := config.Sources{TryLocalFile: command.Annotations[readsLocalFile] != "", Flags: map[string]string{}}
	command.Flags().Visit(func(flag *pflag.Flag) { sources.Flags[flag.Name] = flag.Value.String() })
	sources.File = sources.Flags["config"]
	settings, err := config.Load(sources)
	if err != nil {
		return nil, reason.BadSettings.Refuse(reason.Facts{Cause: err.Error()})
	}
	return settings, nil
}

// settingsAsOwner is loadSettings for a command that opens the data folder.
func settingsAsOwner(command *cobra.Command) (*config.Config, error) {
	settings, err := loadSettings(command)
	if err != nil {
		return nil, err
	}
	if settings.RunAsDataOwner {
		if err := storage.BecomeOwner(settings.Store.Path); err != nil {
			return nil, fmt.Errorf("cannot become the owner of %s: %w", settings.Store.Path, err)
		}
	}
	return settings, nil
}

func serveCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "serve", Short: "Run the server", Args: cobra.NoArgs,
		Long:        "Run the server. Flags override the environment, which overrides ./config.yaml, which overrides the defaults.",
		Example:     "  whiteboard serve\n  whiteboard serve --port 9000 --data ~/boards",
		Annotations: map[string]string{readsLocalFile: "true"},
		RunE: func(command *cobra.Command, _ []string) error {
			settings, err := settingsAsOwner(command)
			if err != nil {
				return err
			}
			log := slog.New(slog.NewJSONHandler(command.ErrOrStderr(), &slog.HandlerOptions{Level: settings.LogLevel}))
			// What libraries print with package log becomes JSON too.
			slog.SetLogLoggerLevel(slog.LevelDebug)
			slog.SetDefault(log)
			for _, warning := range settings.Warnings {
				log.Warn("check the settings", "file", settings.File, "cause", warning)
			}
			running, err := server.Start(command.Context(), *settings, log)
			if err != nil {
				return err
			}
			log.Info("started", "version", server.Version(), "address", running.Config.Address(), "pid", os.Getpid())
			address := cmp.Or(settings.PublicURL, running.Config.LocalURL())
			printLine(command, fmt.Sprintf(greeting, server.Version(), address, running.Config.Store.Path))
			if running.Exposed() {
				printLine(command, fmt.Sprintf("Notice: it listens on %s without TLS, so tokens from other machines would cross the network unencrypted. "+
					"Publish the port on 127.0.0.1 only, set TLS_CERT and TLS_KEY, or put a proxy with TLS before it.", running.Config.Address()))
			}
			return running.Run(command.Context())
		},
	}
	command.Flags().SortFlags = false
	addSettings(command)
	return command
}

func healthCommand() *cobra.Command {
	var address string
	command := &cobra.Command{
		Use: "health", Short: "Exit 0 if the server answers", Args: cobra.NoArgs, Example: "  whiteboard health --port 9000",
		RunE: func(command *cobra.Command, _ []string) error {
			settings, err := settingsAsOwner(command) // the certificate may be in the data folder
			if err != nil {
				return err
			}
			target, err := serverFor(command, settings, address)
			if err != nil {
				return err
			}
			ctx, cancel := context.WithTimeout(command.Context(), 3*time.Second)
			defer cancel()
			health, err := target.Health(ctx)
			if err != nil {
				printError(command, err)
				return exitFailed // Docker knows only 0 and 1
			}
			printResult(command, health, fmt.Sprintf("ok: whiteboard %s at %s", health.Version, target.URL))
			return nil
		},
	}
	command.Flags().StringVar(&address, "url", "", "the server's address (WHITEBOARD_URL)")
	addSettings(command, "host", "port")
	addJSONFlag(command)
	return command
}

// serverFor returns the server at address, or else the one that --config, --host or --port describes, or else the usual one.
func serverFor(command *cobra.Command, settings *config.Config, address string) (*client.Client, error) {
	if address == "" && slices.ContainsFunc([]string{"config", "host", "port"}, command.Flags().Changed) {
		return client.ForServer(settings)
	}
	return client.New(address, client.UserKeyring())
}

func fsckCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "fsck", Short: "Check a data folder or one room's folder; exits 1 on damage", Args: cobra.NoArgs, Example: "  whiteboard fsck --data ./data",
		RunE: func(command *cobra.Command, _ []string) error {
			settings, err := settingsAsOwner(command)
			if err != nil {
				return err
			}
			found, err := rooms.Check(settings.Store.Path)
			if err != nil {
				return fmt.Errorf("cannot check the data folder (--data names another): %w", err)
			}
			for _, warning := range settings.Warnings {
				found.Notes = append(found.Notes, rooms.Problem{Path: settings.File, Cause: warning})
			}
			var lines []string
			for _, problem := range found.Damage {
				lines = append(lines, fmt.Sprintf("damaged: %q: %s", problem.Path, problem.Cause))
			}
			for _, problem := range found.Notes {
				lines = append(lines, fmt.Sprintf("note: %q: %s", problem.Path, problem.Cause))
			}
			lines = append(lines, fmt.Sprintf("%s: rooms %d, posts %d, damaged %d", settings.Store.Path, found.Rooms, found.Posts, len(found.Damage)))
			printResult(command, found, strings.Join(lines, "\n"))
			if len(found.Damage) > 0 {
				return exitFailed
			}
			return nil
		},
	}
	addSettings(command, "data")
	addJSONFlag(command)
	return command
}

func demoCommand() *cobra.Command {
	var options demo.Options
	command := &cobra.Command{
		Use: "demo", Short: "Watch MCP clients play a hub and its workers on a scratch server", Args: cobra.NoArgs, Example: "  whiteboard demo\n  whiteboard demo --serve",
		RunE: func(command *cobra.Command, _ []string) error {
			return demo.Run(command.Context(), command.OutOrStdout(), options)
		},
	}
	command.Flags().BoolVar(&options.Serve, "serve", false, "leave a lively room and an archive running, to look at in a browser")
	command.Flags().IntVar(&options.Port, "port", 0, "the port to use (default: a free one)")
	return command
}

// greeting takes the server's version, its address and its data folder.
const greeting = `Whiteboard %s is at %s
Data folder: %s
Connect Claude Code:
  whiteboard setup claude --url %[2]s
Or, without hooks:
  claude mcp add --scope user --transport http whiteboard %[2]s/mcp`
