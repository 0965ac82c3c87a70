//! What a cheap camera does to the light: exposure, blur, few pixels, noise, sharpening and JPEG.

use std::error::Error;

use fastrand::Rng;
use glam::Vec3;
use opencv::core::{self, Mat, Size, Vector};
use opencv::prelude::*;
use opencv::{imgcodecs, imgproc};

use crate::random::RngExt;
use kibitz_capture::Picture;

/// The steps of the table that stands for the tone curve.
const TONES: usize = 4096;

/// The photo, which may have fewer pixels than were rendered.
pub fn photograph(
    light: &[Vec3],
    (width, height): (usize, usize),
    rng: &mut Rng,
) -> Result<Picture, Box<dyn Error>> {
    let mut levels: Vec<f32> = light.iter().step_by(97).map(|l| l.max_element()).collect();
    levels.sort_by(f32::total_cmp);
    let exposure = rng.log_between(0.35, 1.35) / levels[levels.len() * 19 / 20].max(0.01);
    let warmth = rng.normal(0.13);
    let gains = Vec3::new(warmth, rng.normal(0.04), -warmth).exp() * exposure;
    let tones = tone_curve(rng);
    let sharp = Picture::from_fn(width, height, |x, y| {
        let level = (light[y * width + x] * gains).min(Vec3::ONE) * (TONES - 1) as f32;
        [level.z, level.y, level.x].map(|level| tones[level as usize])
    });

    let scale = f64::from(rng.between(0.42, 1.7).min(1.0));
    let (blurred, mut small) = (
        blur(&sharp.as_mat()?, rng.log_between(0.52, 1.15))?,
        Mat::default(),
    );
    imgproc::resize(
        &blurred,
        &mut small,
        Size::default(),
        scale,
        scale,
        imgproc::INTER_AREA,
    )?;
    let noise = rng.log_between(0.8, 9.0);
    for pixel in small.data_bytes_mut()?.as_chunks_mut::<3>().0 {
        let grain = rng.within(noise);
        *pixel = pixel.map(|level| (f32::from(level) + grain + 0.5) as u8);
    }
    let (amount, mut sharpened) = (f64::from(rng.between(-0.7, 1.2).max(0.0)), Mat::default());
    let soft = blur(&small, 1.3)?;
    core::add_weighted_def(&small, 1.0 + amount, &soft, -amount, 0.0, &mut sharpened)?;

    let (quality, mut jpeg) = (
        [imgcodecs::IMWRITE_JPEG_QUALITY, rng.i32(35..96)],
        Vector::new(),
    );
    imgcodecs::imencode(".jpg", &sharpened, &mut jpeg, &Vector::from_slice(&quality))?;
    let photo = imgcodecs::imdecode(&jpeg, imgcodecs::IMREAD_COLOR)?;
    let bgr = photo.data_bytes()?.to_vec();
    Ok(Picture::from_bgr(photo.cols() as usize, photo.rows() as usize, bgr).ok_or("no photo")?)
}

fn tone_curve(rng: &mut Rng) -> Vec<u8> {
    let (gamma, contrast) = (rng.between(1.8, 2.5), rng.between(-0.2, 0.6));
    let haze = rng.between(-0.01, 0.02).max(0.0);
    let tone = |step: usize| {
        let level = (step as f32 / (TONES - 1) as f32 * (1.0 - haze) + haze).powf(1.0 / gamma);
        let steep = level * level * (3.0 - 2.0 * level);
        (255.0 * (level + contrast * (steep - level))) as u8
    };
    (0..TONES).map(tone).collect()
}

fn blur(picture: &impl core::ToInputArray, deviation: f32) -> opencv::Result<Mat> {
    let mut blurred = Mat::default();
    imgproc::gaussian_blur_def(picture, &mut blurred, Size::default(), f64::from(deviation))?;
    Ok(blurred)
}
