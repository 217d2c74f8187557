package reason_test

import (
	"fmt"

	"whiteboard/rooms/reason"
)

func Example() {
	refusal := reason.PostSuperseded.Refuse(reason.Facts{ID: "c-7k2mxa4e", OtherID: "c-9f2c1abd"})
	fmt.Println(refusal.Code, reason.Of(refusal))
	fmt.Println(refusal)
	fmt.Println(refusal.In(reason.Terminal))
	// Output:
	// conflict post_superseded
	// c-7k2mxa4e was superseded by c-9f2c1abd, so nothing was written. Read it with board_read(id="c-9f2c1abd").
	// c-7k2mxa4e was superseded by c-9f2c1abd, so nothing was written. Read it with `whiteboard read c-9f2c1abd`.
}
