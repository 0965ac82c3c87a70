//! The ways in which a piece can travel, each under the name that a theme chooses it by.

use std::collections::BTreeMap;
use std::f32::consts::PI;
use std::sync::Arc;

use bevy::prelude::*;
use shakmaty::{Piece, Role};

use super::MoveFacts;
use crate::geometry::ramp;
use kibitz_ecs::settings::{FileRefused, Theme};

/// How high a knight jumps, in squares: enough to clear a pawn.
const JUMP: f32 = 1.05;
/// How high the other pieces are lifted, in squares.
const LIFT: f32 = 0.24;
/// How high a captured piece is carried, in squares: over most of the others.
const CARRY: f32 = 1.7;

/// A move may take no longer, in seconds, whatever its animation asks for.
const MAX_SECONDS: f32 = 60.0;

/// The way that a piece has to go. Places are as [`centre`](crate::centre) gives them.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Journey {
    /// The piece.
    pub piece: Piece,
    /// Where it starts, which is in mid-air if another journey was cut short.
    pub from: Vec3,
    /// Where it ends.
    pub to: Vec3,
    /// The move that it is part of.
    pub facts: MoveFacts,
}

impl Journey {
    /// The point at this share of the straight way.
    pub fn along(&self, share: f32) -> Vec3 {
        self.from.lerp(self.to, share)
    }

    /// A pose on the straight line, raised by `height` and leaning forward by `lean` radians.
    fn carried(&self, share: f32, height: f32, lean: f32) -> Transform {
        let way = (self.to - self.from).with_y(0.0);
        // A piece that is dropped on its own square barely travels, and must not hop.
        let amount = way.length().min(1.0);
        let axis = Vec3::Y.cross(way).normalize_or(Vec3::X);
        Transform::from_translation(self.along(share) + Vec3::Y * height * amount)
            .with_rotation(Quat::from_axis_angle(axis, lean * amount))
    }
}

/// How a piece travels. Whatever this returns, the piece ends upright on its square. A closure like
/// [`pose`](Self::pose) is an animation too.
///
/// The 2D board shows the same journey from above: height makes a piece larger, and a turn about y
/// turns it.
///
/// ```
/// # mod kibitz { pub use kibitz_board as scene; }
/// use bevy::prelude::*;
/// use kibitz::scene::{AddMoveAnimation, Journey, MoveAnimation};
///
/// struct Straight;
///
/// impl MoveAnimation for Straight {
///     fn pose(&self, journey: &Journey, progress: f32) -> Transform {
///         Transform::from_translation(journey.along(progress))
///     }
/// }
///
/// // A theme chooses it with `animation: "straight"`.
/// App::new().add_move_animation("straight", Straight);
/// ```
pub trait MoveAnimation: Send + Sync + 'static {
    /// The place of the piece's foot, and its rotation and scale about there. `progress` runs
    /// evenly from 0 to 1.
    fn pose(&self, journey: &Journey, progress: f32) -> Transform {
        Lift.pose(journey, progress)
    }

    /// The same for a captured piece, on its way to the side of the board or back.
    fn captured_pose(&self, journey: &Journey, progress: f32) -> Transform {
        let height = CARRY * (progress * PI).sin().max(0.0).powf(0.8);
        journey.carried(
            ramp(0.0, 1.0, progress),
            height,
            0.35 * (progress * 2.0 * PI).sin(),
        )
    }

    /// How long a move takes, up to a minute. The animation of the piece that makes the move decides
    /// for all its pieces. `usual` is the setting `move_seconds`. Nothing is animated if that is
    /// zero, or if motion is reduced.
    fn seconds(&self, _facts: &MoveFacts, usual: f32) -> f32 {
        usual
    }

    /// The colour that a travelling piece is multiplied by. Its alpha fades the piece. The 2D board
    /// shows only that.
    fn tint(&self, _journey: &Journey, _progress: f32) -> Color {
        Color::WHITE
    }

    /// The pose of a piece that stays on its square while another moves, such as a mated king. It
    /// begins as the other piece lands, and the piece keeps the last pose until the position changes.
    /// With `None` at the start, the piece stands still.
    fn reaction(&self, _journey: &Journey, _progress: f32) -> Option<Transform> {
        None
    }
}

impl<F: Fn(&Journey, f32) -> Transform + Send + Sync + 'static> MoveAnimation for F {
    fn pose(&self, journey: &Journey, progress: f32) -> Transform {
        self(journey, progress)
    }
}

type Rule = Box<dyn Fn(&Journey) -> bool + Send + Sync>;

/// Lets an `App` take move animations.
pub trait AddMoveAnimation {
    /// Offers an animation to themes under this name, in place of any other of that name.
    fn add_move_animation(&mut self, name: &str, animation: impl MoveAnimation) -> &mut Self;

    /// Uses an animation for each piece whose journey fits a rule, whatever the theme names. Of two
    /// rules that fit, the later wins.
    fn add_animation_rule(
        &mut self,
        rule: impl Fn(&Journey) -> bool + Send + Sync + 'static,
        animation: impl MoveAnimation,
    ) -> &mut Self;
}

impl AddMoveAnimation for App {
    fn add_move_animation(&mut self, name: &str, animation: impl MoveAnimation) -> &mut Self {
        let mut animations = self.world_mut().get_resource_or_init::<Animations>();
        animations
            .named
            .insert(name.to_lowercase(), Arc::new(animation));
        self
    }

    fn add_animation_rule(
        &mut self,
        rule: impl Fn(&Journey) -> bool + Send + Sync + 'static,
        animation: impl MoveAnimation,
    ) -> &mut Self {
        let mut animations = self.world_mut().get_resource_or_init::<Animations>();
        animations.rules.push((Box::new(rule), Arc::new(animation)));
        self
    }
}

/// Up, across and down, as a hand moves a piece.
struct Lift;

impl MoveAnimation for Lift {
    fn pose(&self, journey: &Journey, progress: f32) -> Transform {
        if journey.piece.role == Role::Knight {
            return jump(journey, progress);
        }
        let height = LIFT * ramp(0.0, 0.28, progress) * ramp(1.0, 0.72, progress);
        let lean = 0.09 * (progress * 2.0 * PI).sin() * height / LIFT;
        journey.carried(ramp(0.04, 0.92, progress), height, lean)
    }
}

/// Along the board, quickly at first. Only knights leave it.
struct Slide;

impl MoveAnimation for Slide {
    fn pose(&self, journey: &Journey, progress: f32) -> Transform {
        match journey.piece.role {
            Role::Knight => jump(journey, progress),
            _ => journey.carried(ramp(0.0, 1.0, progress.powf(0.75)), 0.0, 0.0),
        }
    }
}

/// A knight's jump: it leans back as it rises, and forward as it lands.
fn jump(journey: &Journey, progress: f32) -> Transform {
    let height = JUMP * 4.0 * progress * (1.0 - progress);
    journey.carried(
        ramp(0.0, 1.0, progress),
        height,
        -0.28 * (progress * 2.0 * PI).sin(),
    )
}

/// The animations that there are, and the one in use.
#[derive(Resource)]
pub(crate) struct Animations {
    named: BTreeMap<String, Arc<dyn MoveAnimation>>,
    chosen: Arc<dyn MoveAnimation>,
    rules: Vec<(Rule, Arc<dyn MoveAnimation>)>,
}

impl Default for Animations {
    fn default() -> Self {
        let ours: [(&str, Arc<dyn MoveAnimation>); 2] =
            [("lift", Arc::new(Lift)), ("slide", Arc::new(Slide))];
        Self {
            named: ours
                .map(|(name, animation)| (name.to_owned(), animation))
                .into(),
            chosen: Arc::new(Lift),
            rules: Vec::new(),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the theme's `animation` is `{name}`, and there is none of that name; choose from {names}")]
pub(crate) struct UnknownAnimation {
    name: String,
    names: String,
}

impl Animations {
    pub(super) fn of(&self, journey: &Journey) -> Arc<dyn MoveAnimation> {
        let ruled = self.rules.iter().rfind(|(rule, _)| rule(journey));
        ruled.map_or(&self.chosen, |it| &it.1).clone()
    }

    /// How long a move takes, by the journey of the piece that makes it.
    pub(super) fn seconds(&self, journey: &Journey, usual: f32) -> f32 {
        let seconds = self.of(journey).seconds(&journey.facts, usual);
        if seconds.is_nan() {
            usual
        } else {
            seconds.clamp(0.0, MAX_SECONDS)
        }
    }

    /// An unknown name leaves the choice as it is.
    pub fn choose(&mut self, name: &str) -> Result<(), UnknownAnimation> {
        let found = self.named.get(&name.trim().to_lowercase()).ok_or_else(|| {
            let names = Vec::from_iter(self.named.keys().map(String::as_str)).join(", ");
            UnknownAnimation {
                name: name.to_owned(),
                names,
            }
        })?;
        self.chosen = found.clone();
        Ok(())
    }
}

pub(super) fn choose_animation(
    theme: Res<Theme>,
    mut animations: ResMut<Animations>,
    mut refusals: MessageWriter<FileRefused>,
) {
    let error = animations.choose(&theme.animation).err();
    refusals.write_batch(error.map(|error| FileRefused::logged(error.to_string())));
}
