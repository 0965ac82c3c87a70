//! An app with no window, whose time is advanced by hand.

use std::time::Duration;

use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::{
    BufferDescriptor, BufferUsages, MapMode, PollType, TexelCopyBufferInfo, TexelCopyBufferLayout,
};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::texture::GpuImage;
use bevy::render::{RenderApp, RenderPlugin};
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;

use super::{Film, FilmError};
use crate::aim::CameraAim;
use crate::flat::{Raster, Sprite};
use crate::motion::Animations;
use crate::script::{ScriptError, Timeline};
use crate::set::models;
use crate::shown::{MainBoard, MarkedDiagram};
use crate::stage::CameraRig;
use crate::{
    BoardPicture, BoardPlugins, ChangeView, Diagram, Figure, KeepDrawing, MotionPlugin, Quality,
    Script, ScriptPlayer, SoundPlugin, StageName, Viewing,
};
use kibitz_ecs::settings::View;
use kibitz_ecs::table::{GameState, ReplayCursor, Table};
use kibitz_shell::{add_drawing_plugins, drawing_plugins};

/// The picture's size while shaders are made ready, in pixels.
const WARM_UP_SIDE: u32 = 16;
/// Shaders are ready within a few updates, but an app's own effects may keep the picture changing.
const MAX_WARM_UP_UPDATES: usize = 60;

/// All that the 2D board's picture depends on.
type FlatScene = (Diagram, Vec<Sprite>, CameraAim);

pub(super) struct FilmRenderer {
    pub app: App,
    table: Entity,
    size: UVec2,
    /// Draws the 2D board, with what it drew last.
    flat: Option<(Raster, Option<FlatScene>)>,
    /// The newest picture of the board, as rows of RGBA.
    pub pixels: Vec<u8>,
}

impl FilmRenderer {
    pub fn open(film: &mut Film, size: UVec2, is_still: bool) -> Result<Self, FilmError> {
        let theme = film.chosen_theme()?;
        let mut app = App::new();
        app.insert_resource(film.settings.clone())
            .insert_resource(theme.clone());
        let is_flat = film.settings.view == View::Flat;
        if is_flat {
            app.add_plugins((TimePlugin, MotionPlugin));
        } else {
            theme
                .pieces
                .models
                .as_deref()
                .map(models::load)
                .transpose()
                .map_err(FilmError::new)?;
            add_renderer(&mut app)?;
        }
        film.additions.drain(..).for_each(|add| add(&mut app));
        app.finish();
        app.cleanup();

        let world = app.world_mut();
        world
            .resource_mut::<Animations>()
            .choose(&theme.animation)
            .map_err(|error| FilmError(error.to_string()))?;
        if is_still || world.get_resource() == Some(&Quality::Plain) {
            world.insert_resource(if is_still {
                Quality::Full
            } else {
                Quality::Fair
            });
        }
        let state = GameState::from_games([film.game.clone()]);
        let table = world.spawn((Table { board: 1 }, state)).id();
        let side = shakmaty::Color::from_black(film.flipped);
        let changes = [
            ChangeView::Stage(StageName::Exhibition),
            ChangeView::Face(side),
        ];
        let mut viewing = world.resource_mut::<Viewing>();
        *viewing = changes.into_iter().fold(*viewing, Viewing::changed);
        let flat = is_flat.then(|| (Raster::new(size), None));
        Ok(Self {
            app,
            table,
            size,
            flat,
            pixels: Vec::new(),
        })
    }

    /// Starts a script, and returns its seconds.
    pub fn play(&mut self, script: &Script, game: &kibitz_game::Game) -> Result<f64, ScriptError> {
        let (world, cursor) = (self.app.world_mut(), ReplayCursor::at(1, 0));
        let state = GameState::from_games([game.clone()]);
        let seconds = Timeline::new(script, &cursor.place(&state), world)?.seconds;
        world.entity_mut(self.table).insert(cursor);
        world
            .resource_mut::<ScriptPlayer>()
            .play_and_hold(script.clone());
        Ok(seconds)
    }

    /// The ply and the caption that are shown.
    pub fn shown(&self) -> (usize, String) {
        let world = self.app.world();
        let ply = world.get::<ReplayCursor>(self.table).and_then(|it| it.ply);
        (
            ply.unwrap_or(0),
            world.resource::<ScriptPlayer>().caption().to_owned(),
        )
    }

    /// Draws the first picture.
    pub fn begin(&mut self) -> Result<(), FilmError> {
        if self.flat.is_none() {
            self.app
                .world_mut()
                .write_message(ChangeView::Resize(UVec2::splat(WARM_UP_SIDE)));
            (0..MAX_WARM_UP_UPDATES).find(|_| !self.update(Duration::ZERO));
            self.app
                .world_mut()
                .write_message(ChangeView::Resize(self.size));
            // The camera learns of its picture's size an update late.
            self.update(Duration::ZERO);
        }
        self.advance(Duration::ZERO).map(drop)
    }

    /// Lets time pass, and says whether that has changed the picture.
    pub fn advance(&mut self, step: Duration) -> Result<bool, FilmError> {
        let is_drawn = self.update(step);
        let Some((raster, last)) = &mut self.flat else {
            if is_drawn || self.pixels.is_empty() {
                self.pixels = read_back(&self.app).ok_or_else(no_renderer)?;
            }
            return Ok(is_drawn);
        };
        let world = self.app.world_mut();
        let sprites = world
            .query::<&Figure>()
            .iter(world)
            .filter_map(Figure::sprite)
            .collect();
        let mut boards = world.query_filtered::<&MarkedDiagram, With<MainBoard>>();
        let now: FlatScene = (
            boards
                .single(world)
                .map(|it| Diagram::clone(it))
                .unwrap_or_default(),
            sprites,
            *world.resource(),
        );
        if last.as_ref() == Some(&now) {
            return Ok(false);
        }
        raster.draw(&now.0, now.1.clone(), &now.2, world.resource());
        (self.pixels, *last) = (raster.sheet.data().to_vec(), Some(now));
        Ok(true)
    }

    pub fn is_anything_moving(&mut self) -> bool {
        let world = self.app.world_mut();
        world.query::<&Figure>().iter(world).any(Figure::is_moving)
    }

    pub fn has_played_by(&self, seconds: f64) -> bool {
        self.app
            .world()
            .resource::<ScriptPlayer>()
            .has_played_by(seconds)
    }

    pub fn has_running_effect(&mut self) -> bool {
        let world = self.app.world_mut();
        world.query::<&KeepDrawing>().iter(world).next().is_some()
    }

    /// Says whether the 3D board was drawn.
    fn update(&mut self, step: Duration) -> bool {
        self.app
            .insert_resource(TimeUpdateStrategy::ManualDuration(step))
            .update();
        let world = self.app.world_mut();
        let mut cameras = world.query_filtered::<&Camera, With<CameraRig>>();
        cameras.iter(world).any(|camera| camera.is_active)
    }
}

fn no_renderer() -> FilmError {
    FilmError::new(
        "the 3D board cannot be drawn; install a Vulkan driver (mesa-vulkan-drivers), or choose \
         the 2D view",
    )
}

fn add_renderer(app: &mut App) -> Result<(), FilmError> {
    let plugins = drawing_plugins()
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .set(RenderPlugin {
            synchronous_pipeline_compilation: true,
            ..default()
        })
        .disable::<WinitPlugin>();
    if !add_drawing_plugins(app, plugins) {
        return Err(no_renderer());
    }
    app.add_plugins(BoardPlugins.build().disable::<SoundPlugin>());
    Ok(())
}

/// The board's picture, fetched from the renderer.
fn read_back(app: &App) -> Option<Vec<u8>> {
    let renderer = app.get_sub_app(RenderApp)?.world();
    let picture = &app.world().resource::<BoardPicture>().0;
    let texture = &renderer
        .resource::<RenderAssets<GpuImage>>()
        .get(picture)?
        .texture;
    let device = renderer.resource::<RenderDevice>();
    let row = texture.width() as usize * 4;
    let padded_row = RenderDevice::align_copy_bytes_per_row(row);
    let buffer = device.create_buffer(&BufferDescriptor {
        label: None,
        size: padded_row as u64 * u64::from(texture.height()),
        usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let layout = TexelCopyBufferLayout {
        bytes_per_row: Some(padded_row as u32),
        ..default()
    };
    let mut commands = device.create_command_encoder(&default());
    let copy = TexelCopyBufferInfo {
        buffer: &buffer,
        layout,
    };
    commands.copy_texture_to_buffer(texture.as_image_copy(), copy, texture.size());
    renderer
        .resource::<RenderQueue>()
        .submit([commands.finish()]);

    let (tell, told) = crossbeam_channel::bounded(1);
    buffer
        .slice(..)
        .map_async(MapMode::Read, move |mapped| _ = tell.send(mapped));
    device.poll(PollType::wait_indefinitely()).ok()?;
    told.recv().ok()?.ok()?;
    let bytes = buffer.slice(..).get_mapped_range();
    Some(Vec::from_iter(bytes.chunks(padded_row).map(|padded| &padded[..row])).concat())
}
