package attachments_test

import (
	"bytes"
	"image"
	"image/draw"
	"image/jpeg"
	"slices"
	"testing"

	"github.com/pippa-runtime/pippa/internal/attachments"
)

func TestAPhonesPictureIsMadeSmallAndUpright(t *testing.T) {
	sensor := image.NewGray(image.Rect(0, 0, 3136, 64))
	draw.Draw(sensor, image.Rect(0, 0, 1000, 64), image.White, image.Point{}, draw.Src)
	var encoded bytes.Buffer
	if err := jpeg.Encode(&encoded, sensor, nil); err != nil {
		t.Fatal(err)
	}
	// This Exif segment has one entry, which says that the picture's left edge is its top.
	exif := []byte("\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00")
	photo := slices.Insert(encoded.Bytes(), 2, exif...)

	fitted, err := attachments.FitPicture(photo)
	if err != nil {
		t.Fatal(err)
	}
	shown, err := jpeg.Decode(bytes.NewReader(fitted))
	if err != nil || shown.Bounds().Size() != image.Pt(32, 1568) {
		t.Fatalf("got %v: %v", shown.Bounds(), err)
	}
	top, _, _, _ := shown.At(16, 100).RGBA()
	bottom, _, _, _ := shown.At(16, 1400).RGBA()
	if top <= bottom {
		t.Error("the picture is upside down")
	}
	if _, err := attachments.FitPicture(photo[:len(photo)/2]); err == nil {
		t.Error("half a picture was taken")
	}
}
