//! A picture that is huge or forged is refused by its header, however it comes in.

use std::io::Cursor;

use image::{ImageFormat, RgbImage};
use kibitz_capture::read_photo;
use kibitz_hall::broadcast::fuzz::broker as hear;

use crate::support::program::Program;
use kibitz_testing::Home;

const HUGE: &str = "claims 16383×16383 pixels, which is too large";
const FORGED: &str = "claims 9000×9000 pixels, which is more than it can hold";

/// A picture of one pixel whose header claims a square with this side.
fn claiming(side: u16, ending: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    let format = ImageFormat::from_extension(ending).unwrap();
    let mut file = Cursor::new(&mut bytes);
    RgbImage::new(1, 1).write_to(&mut file, format).unwrap();
    let long = u32::from(side);
    let (at, claim) = match ending {
        "png" => (16, long.to_be_bytes().repeat(2)),
        "bmp" => (18, long.to_le_bytes().repeat(2)),
        "gif" => (6, side.to_le_bytes().repeat(2)),
        "webp" => (21, ((long - 1) | (long - 1) << 14).to_le_bytes().to_vec()),
        "jpg" => {
            let frame = bytes.windows(2).position(|marker| marker == [0xff, 0xc0]);
            (frame.unwrap() + 5, side.to_be_bytes().repeat(2))
        }
        "ppm" => return format!("P6 # 1 1\n{side} {side}\n255\n...").into(),
        _ => return tiff(&[(256, long), (257, long), (262, 1), (273, 8), (279, 1)]),
    };
    bytes[at..][..claim.len()].copy_from_slice(&claim);
    if ending == "png" {
        let sum = crc32fast::hash(&bytes[12..29]);
        bytes[29..33].copy_from_slice(&sum.to_be_bytes());
    }
    bytes
}

fn tiff(tags: &[(u16, u32)]) -> Vec<u8> {
    let mut bytes = b"MM\0*\0\0\0\x08\0".to_vec();
    bytes.push(tags.len() as u8);
    for (tag, value) in tags {
        bytes.extend(
            [
                &tag.to_be_bytes()[..],
                &[0, 4, 0, 0, 0, 1],
                &value.to_be_bytes(),
            ]
            .concat(),
        );
    }
    bytes.extend([0; 4]);
    bytes
}

#[test]
fn every_format_is_refused_by_the_size_that_it_claims() {
    let home = Home::new();
    let refusal = |bytes| {
        read_photo(&home.write("photo", bytes))
            .unwrap_err()
            .to_string()
    };
    for ending in ["png", "jpg", "bmp", "gif", "webp", "ppm", "tif"] {
        for (side, words) in [(16383, HUGE), (9000, FORGED)] {
            let said = refusal(claiming(side, ending));
            assert!(said.contains(words), "{ending}: {said}");
        }
    }
    let huge_tile = [(322, 60_000), (323, 60_000), (324, 8), (325, 1 << 31)];
    let tiled = [&[(256, 1), (257, 1), (262, 1)][..], &huge_tile].concat();
    assert!(refusal(tiff(&tiled)).contains("damaged"));
    let radiance = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x80\x80\x80";
    assert!(refusal(radiance.to_vec()).contains("not a photo"));
}

#[test]
fn a_blank_drawing_and_a_ppm_are_still_read() {
    let home = Home::new();
    image::GrayImage::new(3840, 2160)
        .save(home.path("blank.png"))
        .unwrap();
    assert_eq!(read_photo(&home.path("blank.png")).unwrap().width(), 3840);
    let ppm = home.write("two.ppm", "P6\n# made by hand\n2 1\n255\nabcdef");
    assert_eq!(read_photo(&ppm).unwrap().bgr(), b"cbafed");
}

#[test]
fn every_command_refuses_it_in_the_same_words() {
    let home = Home::new();
    home.write("photos/1.jpg", claiming(9000, "jpg"));
    for command in [
        &["locate", "photos/1.jpg"][..],
        &["track", "photos/1.jpg"],
        &["track", "photos"],
        &["tangram", "--print", "photos/1.jpg"],
    ] {
        home.kibitz(command).refused(1, FORGED);
    }
}

#[test]
fn a_video_is_refused_by_the_size_of_its_frames() {
    let home = Home::new();
    home.write("huge.y4m", "YUV4MPEG2 W12000 H12000 F25:1 C420\nFRAME\n");
    home.write("picture.mp4", claiming(12000, "png"));
    for video in ["huge.y4m", "picture.mp4"] {
        home.kibitz(&["track", video])
            .refused(1, "claims 12000×12000 pixels");
    }
}

#[test]
fn a_display_refuses_a_view_or_a_thumbnail_that_claims_too_much() {
    let is_taken = |topic: &str, picture: &[u8]| {
        let length = picture.len();
        let head = format!(r#"{{"version":1,"doubts":[],"lengths":[{length}]}}"#);
        hear(&[format!("{topic}\n{head}\n").as_bytes(), picture].concat())
    };
    let blank = |side: usize| {
        [
            format!("P4 {side} {side} ").into(),
            vec![0; side * side / 8],
        ]
        .concat()
    };
    assert!(is_taken("doubts/1", &blank(800)) && !is_taken("doubts/1", &blank(1200)));
    assert!(is_taken("view/1", &blank(1200)) && !is_taken("view/1", &blank(8800)));
}
