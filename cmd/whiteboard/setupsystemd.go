package main

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"whiteboard/cmd/internal/config"
	"whiteboard/cmd/internal/setup"
	"whiteboard/cmd/internal/systemd"
)

func setupSystemdCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "systemd", Short: "Print a user unit that keeps the server running", Args: cobra.NoArgs,
		Long:        "Print a user unit that runs the server as `whiteboard serve` would run here: in this folder, with this shell's settings and these flags.",
		Example:     "  whiteboard setup systemd > ~/.config/systemd/user/whiteboard.service",
		Annotations: map[string]string{readsLocalFile: "true"},
		RunE:        printUnit,
	}
	command.Flags().SortFlags = false
	addSettings(command)
	return command
}

func printUnit(command *cobra.Command, _ []string) error {
	settings, err := loadSettings(command)
	if err != nil {
		return err
	}
	service := systemd.Service{Environment: settingsInEnvironment(settings), NeedsDir: hasRelativePath(settings)}
	command.Flags().Visit(func(flag *pflag.Flag) {
		service.Flags = append(service.Flags, "--"+flag.Name+"="+flag.Value.String())
	})
	service.Program, err = setup.Program(false)
	if err != nil {
		return err
	}
	service.Dir, err = os.Getwd()
	if err != nil {
		return err
	}
	unit, err := service.Unit()
	if err != nil {
		return err
	}
	data, err := filepath.Abs(settings.Store.Path)
	if err != nil {
		return err
	}
	printLine(command, unit)
	printNote(command, "The unit serves "+data+" at "+settings.LocalURL()+". Once it is saved, stop any server that runs now, and run:\n"+
		"  systemctl --user daemon-reload\n  systemctl --user enable --now whiteboard\n  loginctl enable-linger")
	return nil
}

// settingsInEnvironment returns the variables that have shaped the settings, as NAME=value.
func settingsInEnvironment(settings *config.Config) []string {
	names := []string{"XDG_DATA_HOME"}
	for _, setting := range settings.Settings() {
		names = append(names, setting.Env)
	}
	var variables []string
	for _, name := range names {
		if value := os.Getenv(name); value != "" {
			variables = append(variables, name+"="+value)
		}
	}
	return variables
}

func hasRelativePath(settings *config.Config) bool {
	paths := []string{settings.File, settings.Store.Path, settings.TLSCert, settings.TLSKey}
	return slices.ContainsFunc(paths, func(path string) bool { return path != "" && !filepath.IsAbs(path) })
}
