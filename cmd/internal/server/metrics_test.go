package server_test

import (
	"regexp"
	"strings"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

func TestEveryMetricHasAHelpTextAndAType(t *testing.T) {
	running := kit.Serve(t)
	running.Create(t, kit.Args{"name": "r"})
	page := strings.TrimPrefix(send(t, "GET", running.URL+"/metrics", ""), "200 ")
	kit.Holds(t, page, "# TYPE whiteboard_call_duration_seconds histogram\n", "# TYPE whiteboard_calls_total counter\n", "# TYPE whiteboard_rooms gauge\n")
	described := regexp.MustCompile(`^(\w+) \S.*\n# TYPE (\w+) \w+\n`)
	for _, family := range strings.Split("\n"+strings.TrimSpace(page), "\n# HELP ")[1:] {
		header := described.FindStringSubmatch(family)
		if header == nil || header[1] != header[2] {
			t.Errorf("this family lacks its help or its type:\n%s", family)
			continue
		}
		for sample := range strings.Lines(strings.TrimPrefix(family, header[0])) {
			if !strings.HasPrefix(sample, header[1]) {
				t.Errorf("%s is in the family %s", sample, header[1])
			}
		}
	}
}
