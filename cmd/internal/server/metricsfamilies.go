package server

import (
	"cmp"
	"fmt"
	"io"
	"strings"
)

// writeDescribed copies the library's page, whose HELP lines are empty, and gives each family its text and its right type.
func writeDescribed(w io.Writer, page string) {
	for line := range strings.Lines(page) {
		words := strings.Fields(line)
		switch {
		case strings.HasPrefix(line, "# HELP "):
			_, _ = fmt.Fprintln(w, "# HELP", words[2], familyHelp[words[2]])
		case strings.HasPrefix(line, "# TYPE "):
			_, _ = fmt.Fprintln(w, "# TYPE", words[2], cmp.Or(typeBySuffix(words[2]), words[3]))
		default:
			_, _ = io.WriteString(w, line)
		}
	}
}

// typeBySuffix returns the type that Prometheus's conventions demand of a family's name, if any.
func typeBySuffix(family string) string {
	switch {
	case strings.HasSuffix(family, "_total"):
		return "counter"
	case strings.HasSuffix(family, "_count"): // No counter or gauge may end so, and a released name cannot change.
		return "untyped"
	}
	return ""
}

// familyHelp describes every family that the server has on some system.
var familyHelp = map[string]string{
	"whiteboard_build_info":                  "The server's version and Go's, as labels.",
	"whiteboard_rooms":                       "Rooms on the server.",
	"whiteboard_rooms_loaded":                "Rooms that are in memory.",
	"whiteboard_open_waits":                  "Calls that are waiting.",
	"whiteboard_write_failures_total":        "Writes to the data folder that failed.",
	"whiteboard_notifications_total":         "Notifications that were delivered.",
	"whiteboard_notification_failures_total": "Notifications that were given up.",
	"whiteboard_calls_total":                 "Calls, by operation and by ok or the error's code.",
	"whiteboard_call_duration_seconds":       "How long calls took, with their waiting.",

	"go_cgo_calls_count":                  "Calls into C so far.",
	"go_cpu_count":                        "Processors that the process may use.",
	"go_gc_cpu_seconds_total":             "Processor time spent on garbage collection.",
	"go_gc_duration_seconds":              "Pauses of the latest garbage collections.",
	"go_gc_forced_count":                  "Garbage collections that the program asked for so far.",
	"go_gc_mark_assist_cpu_seconds_total": "Processor time that goroutines gave to help the collector.",
	"go_gc_pauses_seconds":                "Pauses of the whole program for garbage collection.",
	"go_gomaxprocs":                       "Threads that may run Go code at once.",
	"go_goroutines":                       "Goroutines that exist.",
	"go_info":                             "Go's version, as a label.",
	"go_info_ext":                         "The compiler and the platform, as labels.",
	"go_memlimit_bytes":                   "The runtime's soft limit on memory.",
	"go_memstats_alloc_bytes":             "Size of the heap's objects that are not yet freed.",
	"go_memstats_alloc_bytes_total":       "Size of all objects that were ever put on the heap.",
	"go_memstats_buck_hash_sys_bytes":     "Memory held for the profiler's tables.",
	"go_memstats_frees_total":             "Objects that were freed from the heap.",
	"go_memstats_gc_cpu_fraction":         "The collector's share of the available processor time.",
	"go_memstats_gc_sys_bytes":            "Memory held for the collector's own records.",
	"go_memstats_heap_alloc_bytes":        "Size of the heap's objects that are not yet freed.",
	"go_memstats_heap_idle_bytes":         "Size of the heap's spans that hold no object.",
	"go_memstats_heap_inuse_bytes":        "Size of the heap's spans that hold an object.",
	"go_memstats_heap_objects":            "Objects on the heap.",
	"go_memstats_heap_released_bytes":     "Memory of the heap that went back to the system.",
	"go_memstats_heap_sys_bytes":          "Memory held for the heap.",
	"go_memstats_last_gc_time_seconds":    "When the last garbage collection ended, in Unix time.",
	"go_memstats_lookups_total":           "Pointers that the runtime looked up.",
	"go_memstats_mallocs_total":           "Objects that were put on the heap.",
	"go_memstats_mcache_inuse_bytes":      "Memory in use for the allocator's caches.",
	"go_memstats_mcache_sys_bytes":        "Memory held for the allocator's caches.",
	"go_memstats_mspan_inuse_bytes":       "Memory in use for the records of spans.",
	"go_memstats_mspan_sys_bytes":         "Memory held for the records of spans.",
	"go_memstats_next_gc_bytes":           "The heap size that the next garbage collection aims at.",
	"go_memstats_other_sys_bytes":         "Memory held for the rest of the runtime.",
	"go_memstats_stack_inuse_bytes":       "Memory in use for stacks.",
	"go_memstats_stack_sys_bytes":         "Memory held for stacks.",
	"go_memstats_sys_bytes":               "All memory that the runtime holds.",
	"go_mutex_wait_seconds_total":         "Time that goroutines waited for locks.",
	"go_scavenge_cpu_seconds_total":       "Processor time spent on giving memory back to the system.",
	"go_sched_latencies_seconds":          "How long goroutines that were ready waited to run.",
	"go_threads":                          "Threads that the runtime has made.",

	"process_cgroup_cpu_throttled_seconds_total":    "Time for which the cgroup's processor limit held it back.",
	"process_cpu_seconds_system_total":              "Processor time in the kernel.",
	"process_cpu_seconds_total":                     "Processor time in all.",
	"process_cpu_seconds_user_total":                "Processor time outside the kernel.",
	"process_io_read_bytes_total":                   "Bytes read from files, sockets and pipes.",
	"process_io_read_syscalls_total":                "System calls that read.",
	"process_io_storage_read_bytes_total":           "Bytes read from the disk.",
	"process_io_storage_written_bytes_total":        "Bytes written to the disk.",
	"process_io_write_syscalls_total":               "System calls that wrote.",
	"process_io_written_bytes_total":                "Bytes written to files, sockets and pipes.",
	"process_major_pagefaults_total":                "Page faults that needed the disk.",
	"process_max_fds":                               "The limit on open file descriptors.",
	"process_minor_pagefaults_total":                "Page faults that did not need the disk.",
	"process_num_threads":                           "Threads of the process.",
	"process_open_fds":                              "File descriptors that are open.",
	"process_pagefaults_total":                      "Page faults.",
	"process_pressure_cpu_stalled_seconds_total":    "Time in which all of the cgroup's tasks waited for a processor.",
	"process_pressure_cpu_waiting_seconds_total":    "Time in which some of the cgroup's tasks waited for a processor.",
	"process_pressure_io_stalled_seconds_total":     "Time in which all of the cgroup's tasks waited for the disk.",
	"process_pressure_io_waiting_seconds_total":     "Time in which some of the cgroup's tasks waited for the disk.",
	"process_pressure_memory_stalled_seconds_total": "Time in which all of the cgroup's tasks waited for memory.",
	"process_pressure_memory_waiting_seconds_total": "Time in which some of the cgroup's tasks waited for memory.",
	"process_resident_memory_anon_bytes":            "Resident memory that no file backs.",
	"process_resident_memory_bytes":                 "Resident memory.",
	"process_resident_memory_file_bytes":            "Resident memory that files back.",
	"process_resident_memory_peak_bytes":            "The most resident memory so far.",
	"process_resident_memory_shared_bytes":          "Resident memory that is shared.",
	"process_start_time_seconds":                    "When the process started, in Unix time.",
	"process_virtual_memory_bytes":                  "Virtual memory.",
	"process_virtual_memory_max_bytes":              "The limit on virtual memory.",
	"process_virtual_memory_peak_bytes":             "The most virtual memory so far.",
}
