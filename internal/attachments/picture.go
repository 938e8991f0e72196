package attachments

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
	_ "image/gif" // For image.Decode.
	"image/jpeg"
	_ "image/png" // For image.Decode.
	"net/http"
	"slices"
	"sync"
)

const (
	// longestSide is as much as the providers use of a picture.
	longestSide = 1568
	// maxShownBytes keeps a request with many pictures within what every provider takes.
	maxShownBytes = 1 << 20
	// maxWebPBytes is the largest that Anthropic takes once it is in base64.
	maxWebPBytes = 3 << 20
	maxPixels    = 52_000_000
)

// decoding bounds the memory in use, since one picture can take hundreds of megabytes.
var decoding sync.Mutex

// IsPicture reports whether the data starts like a picture that providers take.
func IsPicture(data []byte) bool {
	return slices.Contains([]string{"image/jpeg", "image/png", "image/gif", "image/webp"}, http.DetectContentType(data))
}

// FitPicture returns the picture itself if any server would take it, and else an upright JPEG that is small enough.
func FitPicture(data []byte) ([]byte, error) {
	if http.DetectContentType(data) == "image/webp" {
		if len(data) > maxWebPBytes {
			return nil, unreadable("a WebP picture may have 3 MiB; send it as a JPEG or a PNG")
		}
		return data, nil
	}
	const damaged = unreadable("the picture is damaged")
	size, format, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil || size.Width == 0 || size.Height == 0 {
		return nil, damaged
	}
	if size.Width*size.Height > maxPixels {
		return nil, unreadable("the picture is over the limit of 52 megapixels")
	}
	decoding.Lock()
	defer decoding.Unlock()
	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil || picture.Bounds().Empty() {
		return nil, damaged
	}
	turned := orientation(data)
	if format != "gif" && turned == upright && len(data) <= maxShownBytes && max(size.Width, size.Height) <= longestSide {
		return data, nil
	}
	var fitted bytes.Buffer
	err = jpeg.Encode(&fitted, turnUpright(scaleDown(picture), turned), &jpeg.Options{Quality: 85})
	return fitted.Bytes(), err
}

// scaleDown averages the pixels that each new one covers. What is transparent becomes white.
func scaleDown(picture image.Image) *image.RGBA {
	from := picture.Bounds()
	longest := max(from.Dx(), from.Dy(), longestSide)
	width, height := max(from.Dx()*longestSide/longest, 1), max(from.Dy()*longestSide/longest, 1)
	small := image.NewRGBA(image.Rect(0, 0, width, height))
	strip := image.NewRGBA(image.Rect(0, 0, from.Dx(), from.Dy()/height+1))
	for y := range height {
		top, bottom := y*from.Dy()/height, (y+1)*from.Dy()/height
		draw.Draw(strip, strip.Rect, picture, from.Min.Add(image.Pt(0, top)), draw.Src)
		for x := range width {
			small.SetRGBA(x, y, average(strip, image.Rect(x*from.Dx()/width, 0, (x+1)*from.Dx()/width, bottom-top)))
		}
	}
	return small
}

func average(picture *image.RGBA, area image.Rectangle) color.RGBA {
	var red, green, blue int
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			pixel := picture.RGBAAt(x, y)
			white := 255 - int(pixel.A)
			red, green, blue = red+int(pixel.R)+white, green+int(pixel.G)+white, blue+int(pixel.B)+white
		}
	}
	count := area.Dx() * area.Dy()
	return color.RGBA{R: uint8(red / count), G: uint8(green / count), B: uint8(blue / count), A: 255} //nolint:gosec // A mean of bytes is one.
}

// exifOrientation is how a camera was held, from 1 to 8. Phones store it and leave the pixels as the sensor had them.
type exifOrientation uint16

const upright exifOrientation = 1

func orientation(data []byte) exifOrientation {
	const tag, entryBytes, searched = 0x0112, 12, 64 << 10
	_, tiff, _ := bytes.Cut(data[:min(len(data), searched)], []byte("Exif\x00\x00"))
	if len(tiff) < 8 {
		return upright
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := tiff[min(int(order.Uint32(tiff[4:])), len(tiff)-2):]
	entries := directory[2:min(2+int(order.Uint16(directory))*entryBytes, len(directory))]
	for entry := range slices.Chunk(entries, entryBytes) {
		if len(entry) == entryBytes && order.Uint16(entry) == tag {
			return exifOrientation(order.Uint16(entry[8:]))
		}
	}
	return upright
}

func turnUpright(picture *image.RGBA, turned exifOrientation) *image.RGBA {
	among := func(these ...exifOrientation) bool { return slices.Contains(these, turned) }
	mirrorX, mirrorY, swapAxes := among(2, 3, 7, 8), among(3, 4, 6, 7), among(5, 6, 7, 8)
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	bounds := picture.Rect
	if swapAxes {
		bounds = image.Rect(0, 0, height, width)
	}
	result := image.NewRGBA(bounds)
	for y := range height {
		for x := range width {
			to := image.Pt(x, y)
			if mirrorX {
				to.X = width - 1 - x
			}
			if mirrorY {
				to.Y = height - 1 - y
			}
			if swapAxes {
				to.X, to.Y = to.Y, to.X
			}
			result.SetRGBA(to.X, to.Y, picture.RGBAAt(x, y))
		}
	}
	return result
}
