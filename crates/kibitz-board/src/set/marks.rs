//! Lays the marks and the arrows on the 3D board.

use std::f32::consts::TAU;

use bevy::asset::RenderAssetUsages;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;

use super::anchor::Anchors;
use super::badge::Badge;
use super::{Layer, UnlitMaterial};
use crate::badges::badges;
use crate::patches::{self, Outline, Patch};
use crate::shown::{MarkedDiagram, Shown};
use kibitz_ecs::settings::Theme;

/// How far marks float above the board, in squares, so that they do not flicker into it.
const MARK_OFFSET: f32 = 0.004;
const CIRCLE_SEGMENTS: u32 = 48;

#[derive(Component)]
pub(super) struct Marks;

/// The materials of what lies under the pieces' shadows, and of what lies over them.
#[derive(Resource)]
pub(super) struct MarkMaterials([Handle<UnlitMaterial>; 2]);

impl FromWorld for MarkMaterials {
    fn from_world(world: &mut World) -> Self {
        Self(
            [Layer::Marks, Layer::Arrows]
                .map(|layer| world.add_asset(UnlitMaterial::new(None, layer))),
        )
    }
}

pub(super) fn spawn_marks(
    mut commands: Commands,
    (theme, ink): (Res<Theme>, Res<MarkMaterials>),
    (boards, anchors): (Query<(&Shown, Ref<MarkedDiagram>)>, Anchors),
    old: Query<(Entity, &ChildOf), With<Marks>>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    for (shown, marked) in &boards {
        let is_due =
            |(_, is_new): &(Entity, bool)| *is_new || marked.is_changed() || theme.is_changed();
        let Some((anchor, _)) = anchors.of(shown.board).filter(is_due) else {
            continue;
        };
        for (old, _) in old.iter().filter(|it| it.1.parent() == anchor) {
            commands.entity(old).despawn();
        }
        let mut laid = |patches: Vec<Patch>, ink: &Handle<UnlitMaterial>| {
            let shape = (!patches.is_empty()).then(|| Mesh3d(meshes.add(mesh(&patches))))?;
            Some((Marks, shape, MeshMaterial3d(ink.clone()), ChildOf(anchor)))
        };
        let (colours, [under, over]) = (&theme.marks, &ink.0);
        let layers = [
            laid(patches::under(&marked, colours), under),
            laid(patches::arrows(&marked, colours), over),
        ];
        commands.spawn_batch(Vec::from_iter(layers.into_iter().flatten()));
        for (square, patches) in badges(&marked, colours) {
            let badge = Badge(
                square,
                marked.board.role_at(square).unwrap_or(shakmaty::Role::King),
            );
            commands.spawn_batch(laid(patches, over).map(|look| (look, badge)));
        }
    }
}

fn mesh(patches: &[Patch]) -> Mesh {
    let corners = patches.iter().flat_map(|(outline, colour)| {
        let colour = colour.bevy().to_linear();
        // Blending here is linear, not sRGB. Correct the opacity, or dark colours would look weaker
        // and pale ones stronger than on the 2D board.
        let alpha = 1.0 - (1.0 - colour.alpha).powf(1.6 - 1.2 * colour.luminance());
        triangles(outline)
            .into_iter()
            .rev()
            .map(move |(at, cover)| {
                (
                    vec3(at.x, MARK_OFFSET, at.y),
                    colour.with_alpha(alpha * cover).to_f32_array(),
                )
            })
    });
    let (places, colours): (Vec<_>, Vec<_>) = corners.unzip();
    Mesh::new(
        PrimitiveTopology::TriangleList,
        RenderAssetUsages::default(),
    )
    .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, vec![Vec3::Y; places.len()])
    .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, places)
    .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
}

/// The vertices of clockwise triangles, each with its opacity.
fn triangles(outline: &Outline) -> Vec<(Vec2, f32)> {
    let band = |at: Vec2, inner: f32, outer: f32, outer_cover: f32| {
        (0..CIRCLE_SEGMENTS).flat_map(move |side| {
            let ways = [side, side + 1]
                .map(|side| Vec2::from_angle(side as f32 * TAU / CIRCLE_SEGMENTS as f32));
            let [a, b] = ways.map(|way| (at + way * inner, 1.0));
            let [c, d] = ways.map(|way| (at + way * outer, outer_cover));
            [a, c, d, a, d, b]
        })
    };
    match *outline {
        Outline::Tile(Rect { min, max }) => triangles(&Outline::Fan(vec![
            min,
            min.with_x(max.x),
            max,
            max.with_x(min.x),
        ])),
        Outline::Fan(ref corners) => {
            let fan = corners[1..]
                .windows(2)
                .flat_map(|edge| [corners[0], edge[0], edge[1]]);
            fan.map(|at| (at, 1.0)).collect()
        }
        Outline::Ring(at, inner, outer) => band(at, inner, outer, 1.0).collect(),
        Outline::Glow(at, inner, outer) => {
            // A piece's foot hides the middle, so the glow begins farther out than on the flat board.
            let (inner, outer) = (inner * 1.35, outer * 1.15);
            band(at, 0.0, inner, 1.0)
                .chain(band(at, inner, outer, 0.0))
                .collect()
        }
    }
}
