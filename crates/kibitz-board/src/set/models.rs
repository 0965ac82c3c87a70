//! Pieces from a theme's glTF files. Only their shapes are taken; the theme gives the material.

use std::path::{Path, PathBuf};

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use gltf::accessor::{DataType, Dimensions};
use gltf::{Gltf, Semantic};
use shakmaty::{ByRole, Role};

use super::dimensions;
use super::mesh_builder::grain_coordinates;
use kibitz_ecs::table::exhibit::role_name;
use kibitz_game::cause;

/// Some fifty times a finely carved piece.
const MAX_BYTES: u64 = 64 << 20;
const MAX_CORNERS: usize = 3_000_000;
/// It also ends a walk through nodes that hold each other.
const MAX_NODES: usize = 10_000;
/// No piece reaches farther from its axis, in squares.
const MAX_REACH: f32 = 0.48;
/// And no foot is wider than so many times the built-in piece's.
const MAX_FOOT: f32 = 1.3;

#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", .file.display())]
pub(crate) struct ModelError {
    file: PathBuf,
    fault: ModelFault,
}

#[derive(Debug, thiserror::Error)]
enum ModelFault {
    #[error("the piece cannot be read ({}); the folder needs a .glb or .gltf file for each kind", cause(.0))]
    Unreadable(#[from] std::io::Error),
    #[error("this is no glTF 2 that Kibitz reads ({0}); export it again, without compression")]
    Format(#[from] gltf::Error),
    #[error("it has no shape of triangles; export it again")]
    NoShape,
    #[error("it is too large; keep to 64 MB and a million triangles")]
    TooLarge,
}

/// The six pieces in a folder, each sized and standing as the built-in one does.
pub(crate) fn load(folder: &Path) -> Result<ByRole<Mesh>, ModelError> {
    let piece = |role| {
        let files =
            ["gltf", "glb"].map(|ending| folder.join(role_name(role)).with_extension(ending));
        let file = files[usize::from(!files[0].exists())].clone();
        let mesh = read(&file).and_then(|shape| shape.into_piece(role));
        mesh.map_err(|fault| ModelError { file, fault })
    };
    Ok(ByRole {
        pawn: piece(Role::Pawn)?,
        knight: piece(Role::Knight)?,
        bishop: piece(Role::Bishop)?,
        rook: piece(Role::Rook)?,
        queen: piece(Role::Queen)?,
        king: piece(Role::King)?,
    })
}

/// Triangles by their corners, each with its normal, or with zero if the file has none.
#[derive(Default)]
struct Shape(Vec<(Vec3, Vec3)>);

fn read(file: &Path) -> Result<Shape, ModelFault> {
    if file.metadata()?.len() > MAX_BYTES {
        return Err(ModelFault::TooLarge);
    }
    let bytes = std::fs::read(file)?;
    // The library indexes by numbers in the file, and can panic on a damaged one.
    std::panic::catch_unwind(|| shape_of(&bytes, file.parent())).unwrap_or(Err(ModelFault::NoShape))
}

fn shape_of(bytes: &[u8], folder: Option<&Path>) -> Result<Shape, ModelFault> {
    let Gltf { document, blob } = Gltf::from_slice(bytes)?;
    let buffers = gltf::import_buffers(&document, folder, blob)?;
    let scene = document.default_scene().or(document.scenes().next());
    let roots = scene.iter().flat_map(gltf::Scene::nodes);
    let (mut open, mut shape) = (
        Vec::from_iter(roots.map(|it| (it, Mat4::IDENTITY))),
        Shape::default(),
    );
    for _ in 0..MAX_NODES {
        let Some((node, scene_from_parent)) = open.pop() else {
            return Ok(shape);
        };
        let scene_from_node =
            scene_from_parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        open.extend(
            node.children()
                .take(MAX_NODES - open.len().min(MAX_NODES))
                .map(|it| (it, scene_from_node)),
        );
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            shape.add(&primitive, &buffers, scene_from_node)?;
        }
    }
    Err(ModelFault::TooLarge)
}

impl Shape {
    fn add(
        &mut self,
        primitive: &gltf::Primitive,
        buffers: &[gltf::buffer::Data],
        place: Mat4,
    ) -> Result<(), ModelFault> {
        let is_vectors = |it: &gltf::Accessor| {
            it.dimensions() == Dimensions::Vec3 && it.data_type() == DataType::F32
        };
        let points = primitive.get(&Semantic::Positions).filter(is_vectors);
        let Some(points) = points.filter(|_| primitive.mode() == gltf::mesh::Mode::Triangles)
        else {
            return Ok(());
        };
        let corners = primitive
            .indices()
            .map_or(0, |it| it.count())
            .max(points.count());
        if corners > MAX_CORNERS - self.0.len() {
            return Err(ModelFault::TooLarge);
        }
        let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(|data| &data[..]));
        let places = Vec::from_iter(reader.read_positions().into_iter().flatten());
        let normals = Vec::from_iter(
            reader
                .read_normals()
                .into_iter()
                .flatten()
                .take(places.len()),
        );
        let mut indices: Vec<usize> = match reader.read_indices() {
            Some(indices) => indices.into_u32().map(|index| index as usize).collect(),
            None => (0..places.len()).collect(),
        };
        indices.truncate(indices.len() / 3 * 3);
        // A mirrored node turns its triangles inside out.
        if place.determinant() < 0.0 {
            indices.reverse();
        }
        let turn = place.inverse().transpose();
        for index in indices {
            let at =
                place.transform_point3((*places.get(index).ok_or(ModelFault::NoShape)?).into());
            let normal = normals
                .get(index)
                .map_or(Vec3::ZERO, |it| turn.transform_vector3((*it).into()));
            self.0.push((at, normal.normalize_or_zero()));
        }
        Ok(())
    }

    fn into_piece(mut self, role: Role) -> Result<Mesh, ModelFault> {
        let bounds = |top: f32| {
            let places = self.0.iter().map(|it| it.0).filter(|at| at.y <= top);
            places.fold((Vec3::MAX, Vec3::MIN), |(low, high), at| {
                (low.min(at), high.max(at))
            })
        };
        let (low, high) = bounds(f32::MAX);
        let height = high.y - low.y;
        let foot = bounds(low.y + 0.1 * height);
        let origin = foot.0.midpoint(foot.1).with_y(low.y);
        let offsets = || self.0.iter().map(|it| it.0 - origin);
        let reach = offsets().map(|it| it.xz().length()).fold(0.0, f32::max);
        let feet = offsets().filter(|it| it.y <= 0.1 * height);
        let (foot, (usual_foot, usual_height)) = (
            feet.map(|it| it.xz().length()).fold(0.0, f32::max),
            dimensions(role),
        );
        let scale = (usual_height / height)
            .min(MAX_REACH / reach)
            .min(MAX_FOOT * usual_foot / foot);
        if !scale.is_normal() || scale < 0.0 || !offsets().all(Vec3::is_finite) {
            return Err(ModelFault::NoShape);
        }
        // A knight's nose is the point of its head that is farthest from its axis.
        let head = offsets().filter(|it| role == Role::Knight && it.y > 0.55 * height);
        let nose = head.max_by(|a, b| a.xz().length().total_cmp(&b.xz().length()));
        let turn = Quat::from_rotation_y(nose.map_or(0.0, |it| it.xz().to_angle()));
        for corners in self.0.as_chunks_mut::<3>().0 {
            let flat = (corners[1].0 - corners[0].0).cross(corners[2].0 - corners[0].0);
            for (at, normal) in corners {
                (*at, *normal) = (
                    turn * (*at - origin) * scale,
                    turn * normal.normalize_or(flat.normalize_or(Vec3::Y)),
                );
            }
        }
        Ok(self.into_mesh())
    }

    /// Shares the corners that are alike, which spares a software renderer most of its work.
    fn into_mesh(self) -> Mesh {
        let (mut known, mut places, mut normals) =
            (std::collections::HashMap::new(), Vec::new(), Vec::new());
        let index = |(at, normal): (Vec3, Vec3)| {
            *known
                .entry([at, normal].map(|it| it.to_array().map(f32::to_bits)))
                .or_insert_with(|| {
                    places.push(at);
                    normals.push(normal);
                    places.len() as u32 - 1
                })
        };
        let indices = Indices::U32(self.0.into_iter().map(index).collect());
        Mesh::new(
            PrimitiveTopology::TriangleList,
            RenderAssetUsages::default(),
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, grain_coordinates(&places))
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, places)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
        .with_inserted_indices(indices)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A wedge 4 high whose top leans towards -z, in a node that moves it aside.
    fn write_wedge(folder: &Path, node: &str) {
        let corners = [[-1.0, 0.0, 1.0], [1.0, 0.0, -1.0], [0.0, 4.0, -1.5_f32]];
        let bytes = Vec::from_iter(
            corners
                .as_flattened()
                .iter()
                .flat_map(|it| it.to_le_bytes()),
        );
        std::fs::write(folder.join("wedge.bin"), bytes).unwrap();
        let text = format!(
            r#"{{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}], "nodes": [{{{node}}}],
            "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}],
            "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                "min": [-1, 0, -1.5], "max": [1, 4, 1]}}],
            "bufferViews": [{{"buffer": 0, "byteLength": 36}}],
            "buffers": [{{"uri": "wedge.bin", "byteLength": 36}}]}}"#
        );
        for role in Role::ALL {
            std::fs::write(folder.join(format!("{}.gltf", role_name(role))), &text).unwrap();
        }
    }

    #[test]
    fn a_piece_is_centred_and_sized_and_a_knight_looks_along_x() {
        let folder = tempfile::tempdir().unwrap();
        write_wedge(
            folder.path(),
            r#""mesh": 0, "translation": [7, 3, 2], "scale": [9, 9, 9]"#,
        );
        let set = load(folder.path()).unwrap();
        let top = |mesh: &Mesh| {
            Vec3::from(
                mesh.attribute(Mesh::ATTRIBUTE_POSITION)
                    .unwrap()
                    .as_float3()
                    .unwrap()[2],
            )
        };
        let expected = |role, way: Vec3| (way * 0.375 + Vec3::Y) * dimensions(role).1;
        assert!(top(&set.pawn).distance(expected(Role::Pawn, Vec3::NEG_Z)) < 1e-4);
        assert!(top(&set.knight).distance(expected(Role::Knight, Vec3::X)) < 1e-4);
        assert!((top(&set.king).z + MAX_REACH).abs() < 1e-4);
    }

    #[test]
    fn a_missing_empty_endless_or_damaged_file_is_named() {
        let folder = tempfile::tempdir().unwrap();
        let fault = || load(folder.path()).unwrap_err().to_string();
        assert!(fault().contains("pawn.glb: the piece cannot be read"));
        for (node, words) in [
            ("", "no shape"),
            (r#""mesh": 0, "scale": [0, 0, 0]"#, "no shape"),
            (r#""children": [0, 0]"#, "too large"),
            (r#""mesh": 5"#, "no glTF 2"),
        ] {
            write_wedge(folder.path(), node);
            assert!(fault().contains(words), "{node}: {}", fault());
        }
    }
}
