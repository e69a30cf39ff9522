// SPDX-License-Identifier: GPL-2.0
/* Encodes and decodes a picture with libjpeg-turbo, whose SIMD code has no unwind tables. */
#include <stdio.h>
#include <jpeglib.h>

#include "work.h"

#define SIDE		256
#define CHANNELS	3

static JSAMPLE pixels[SIDE][SIDE * CHANNELS];
static struct jpeg_error_mgr errors;
static unsigned long size;
static unsigned char *file;

static FRAME void job_encode(void)
{
	struct jpeg_compress_struct encoder = { .err = &errors };

	jpeg_create_compress(&encoder);
	jpeg_mem_dest(&encoder, &file, &size);
	encoder.image_width = SIDE;
	encoder.image_height = SIDE;
	encoder.input_components = CHANNELS;
	encoder.in_color_space = JCS_RGB;
	jpeg_set_defaults(&encoder);
	jpeg_start_compress(&encoder, TRUE);
	for (int y = 0; y < SIDE; y++)
		jpeg_write_scanlines(&encoder, (JSAMPROW[]) { pixels[y] }, 1);
	jpeg_finish_compress(&encoder);
	jpeg_destroy_compress(&encoder);
}

static FRAME void job_decode(void)
{
	struct jpeg_decompress_struct decoder = { .err = &errors };
	JSAMPLE row[SIDE * CHANNELS];

	jpeg_create_decompress(&decoder);
	jpeg_mem_src(&decoder, file, size);
	jpeg_read_header(&decoder, TRUE);
	jpeg_start_decompress(&decoder);
	for (int y = 0; y < SIDE; y++)
		jpeg_read_scanlines(&decoder, (JSAMPROW[]) { row }, 1);
	jpeg_finish_decompress(&decoder);
	jpeg_destroy_decompress(&decoder);
}

int main(int argc, char **argv)
{
	int ms = atoi(argv[argc - 1]);

	jpeg_std_error(&errors);
	for (int y = 0; y < SIDE; y++) {
		for (int x = 0; x < SIDE * CHANNELS; x++)
			pixels[y][x] = x * y / 61 + x % CHANNELS * 80;
	}
	repeat_for(ms) {
		job_encode();
		job_decode();
	}
	return 0;
}
