package main

import "fmt"

// measurePlan compares a plan of 1,000 tasks with one of 100, in two shapes.
func (b *bench) measurePlan() {
	const small, large = 100, 1000
	s := b.serve("plan")
	defer s.stop()
	for _, shape := range []struct {
		name string
		// need returns the task that the next one needs.
		need func(earlier []string) string
	}{
		{"chain", func(earlier []string) string { return earlier[len(earlier)-1] }},
		{"fan", func(earlier []string) string { return earlier[0] }},
	} {
		var took []amount
		for _, size := range []int{small, large} {
			hub, guest := s.createRoom(fmt.Sprint(shape.name, size), "volatile")
			worker := guest.join(1)[0]
			took = append(took, milliseconds(timed(func() { playPlan(hub, worker, size, shape.need) })))
		}
		b.printRatio("Assign, list and finish a "+shape.name+" of 1,000 tasks", took[1], "100", took[0], atMost(15))
	}
}

func playPlan(hub, worker caller, size int, need func(earlier []string) string) {
	var ids []string
	for i := range size {
		task := args{"title": fmt.Sprint("Task ", i), "objective": fmt.Sprint("Do part ", i), "owner": "member-0"}
		if i > 0 {
			task["needs"] = []string{need(ids)}
		}
		ids = append(ids, taskID.FindString(hub.call("task_start", task, "created")))
	}
	hub.call("task_status", args{}, "1 ready")
	for _, id := range ids {
		worker.call("task_advance", args{"id": id, "summary": "Done."}, ": done")
	}
}
