module whiteboard

go 1.26.0

require (
	github.com/blevesearch/snowballstem v0.9.0
	github.com/gofrs/flock v0.13.2
	golang.org/x/text v0.45.0
	gopkg.in/yaml.v3 v3.0.1
)

require golang.org/x/sys v0.51.0 // indirect
