package tools

// All returns the table's rows, in the order in which they are listed.
func All() []*Operation { return operations }

// Named returns the row with this name, or nil.
func Named(name string) *Operation {
	for _, op := range operations {
		if op.Name == name {
			return op
		}
	}
	return nil
}

var operations = []*Operation{
	boardGuide, roomCreate, roomJoin, roomInfo, roomExtend, roomClose,
	boardWrite, boardRead, boardList, boardAsk, boardAnswer, boardPending,
	boardReply, boardSearch, boardStatus, boardWait, boardClaim, roomExpect, roomBrief,
	taskStart, taskAdvance, taskStatus, taskReview, handoverPrepare, handoverTakeover,
	report, peek, ridingNews, events, evidence, citations, citedPosts, repin, drift, imported, importFiles, export, redact, rate, whoami, thread, file, signIn, roomsList, roomsRotate, roomsRevoke,
	agenda, notifyTrial, invite, roomsOffboard,
}
