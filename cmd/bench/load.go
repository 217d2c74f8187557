package main

// measureLoad measures the first call to a large room, on a server that has just started.
func (b *bench) measureLoad() {
	const loads = 3
	room := b.newArchive("load", 100_000)
	var parses, firstSearches samples
	for i := range loads {
		if i > 0 {
			room.server = b.serve(room.dataFolder)
		}
		parses = append(parses, timed(func() { b.parsePosts(b.scratchPath(room.dataFolder, archiveName)) }))
		firstSearches = append(firstSearches, timed(func() { room.searchAs(room.as(room.guest.token)) }))
		room.stop()
	}
	b.printRatio("First search of a room of 100,000 posts, from a warm cache", seconds(firstSearches.percentile(50)),
		"only reading and parsing them on all cores", seconds(parses.percentile(50)), atMost(2.5))
}
