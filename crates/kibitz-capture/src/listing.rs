//! Which of a folder's files are read: its photos, or its videos.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use super::error::CaptureFault;
use super::photo::is_photo;

/// Cameras keep small copies of these as `.LRV` and `.LRF`, which are left out.
const VIDEO_EXTENSIONS: [&str; 15] = [
    "mp4", "mov", "m4v", "mkv", "webm", "avi", "mts", "m2ts", "ts", "mpg", "mpeg", "wmv", "flv",
    "3gp", "ogv",
];

/// Raw photos, and other pictures that a folder is not read for.
const UNREAD_PICTURE_EXTENSIONS: [&str; 22] = [
    "dng", "raw", "cr2", "cr3", "crw", "nef", "nrw", "arw", "raf", "orf", "rw2", "pef", "srw",
    "gpr", "gif", "jxl", "jp2", "mpo", "psd", "tga", "pgm", "exr",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum FolderKind {
    Photos,
    Videos,
}

/// What a folder holds.
pub(super) struct Listing {
    pub kind: FolderKind,
    /// The files to read, in no order.
    pub paths: Vec<PathBuf>,
    /// A warning for each picture or video that is not among them.
    pub warnings: Vec<String>,
}

impl Listing {
    pub fn of(folder: &Path) -> Result<Self, CaptureFault> {
        let mut files = files_in(folder)?;
        files.sort();
        let visible = |is_kind: fn(&Path) -> bool| {
            let found = files
                .iter()
                .filter(|path| is_kind(path) && !is_hidden(path));
            Vec::from_iter(found.cloned())
        };
        let (photos, videos) = (visible(is_photo), visible(is_video));
        // A phone keeps a short video beside each live photo. One photo shows no move.
        let (kind, paths) = if videos.is_empty() || photos.len() >= videos.len().max(2) {
            (FolderKind::Photos, photos)
        } else {
            (FolderKind::Videos, videos)
        };
        if paths.is_empty() {
            let unread = files.iter().find(|path| is_unread_picture(path));
            return Err(unread.map_or(CaptureFault::EmptyFolder, |path| {
                CaptureFault::OnlyUnreadPictures(name(path).display().to_string())
            }));
        }
        // A file with the name of one that is read is its raw form, its thumbnail or its motion.
        let read: HashSet<_> = paths.iter().map(|path| path.with_extension("")).collect();
        let warnings = files
            .iter()
            .filter(|path| !read.contains(&path.with_extension("")))
            .filter_map(|path| Some(format!("{}: {}", path.display(), why_unread(path)?)))
            .collect();
        Ok(Self {
            kind,
            paths,
            warnings,
        })
    }
}

/// The files of a folder, and of the folders that a camera makes on its card.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>, CaptureFault> {
    let (mut files, mut folders) = (Vec::new(), Vec::new());
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        // macOS leaves a `._NAME.jpg`, which is no photo, beside each file that it copies.
        let is_attributes = name(&path).as_encoded_bytes().starts_with(b"._");
        if path.is_dir() {
            folders.push(path);
        } else if !is_attributes && (path.is_file() || !path.exists()) {
            files.push(path);
        }
    }
    if !files.iter().any(|path| is_photo(path) || is_video(path)) {
        // A card has `DCIM`, and in that `100GOPRO`, `101GOPRO` and so on.
        let is_dcim = |path: &Path| name(path).eq_ignore_ascii_case("DCIM");
        let is_numbered = |path: &Path| {
            matches!(
                name(path).as_encoded_bytes(),
                [b'1'..=b'9', b'0'..=b'9', b'0'..=b'9', _, _, _, _, _]
            )
        };
        for inner in folders {
            if is_dcim(&inner) != is_dcim(folder) && (is_dcim(&inner) || is_numbered(&inner)) {
                files.extend(files_in(&inner)?);
            }
        }
    }
    Ok(files)
}

/// Why a picture or a video is left out, and the way out. `None` for any other file.
fn why_unread(path: &Path) -> Option<&'static str> {
    if is_unread_picture(path) {
        Some("this kind of picture is not read; save it as JPEG")
    } else if !is_photo(path) && !is_video(path) {
        is_misnamed_picture(path).then_some("its name is not a photo's; add an ending such as .jpg")
    } else if is_hidden(path) {
        Some("it is hidden; remove the dot from the start of its name to have it read")
    } else if is_photo(path) {
        Some("the folder is read as videos; give photos a folder of their own")
    } else {
        Some("the folder is read as photos; give videos a folder of their own")
    }
}

fn is_misnamed_picture(path: &Path) -> bool {
    use image::ImageFormat::{Jpeg, Png, WebP};
    let reader = fs::File::open(path).map(std::io::BufReader::new);
    let guessed = reader.and_then(|file| image::ImageReader::new(file).with_guessed_format());
    guessed.is_ok_and(|reader| matches!(reader.format(), Some(Jpeg | Png | WebP)))
}

fn name(path: &Path) -> &OsStr {
    path.file_name().unwrap_or_default()
}

fn is_hidden(path: &Path) -> bool {
    name(path).as_encoded_bytes().starts_with(b".")
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions.iter().any(|e| extension.eq_ignore_ascii_case(e))
}

pub(super) fn is_video(path: &Path) -> bool {
    has_extension(path, &VIDEO_EXTENSIONS)
}

fn is_unread_picture(path: &Path) -> bool {
    has_extension(path, &UNREAD_PICTURE_EXTENSIONS)
}
