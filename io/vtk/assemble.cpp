// From a Mesh and its source to a grid that can be written.
#include <vtkFloatArray.h>
#include <vtkIntArray.h>
#include <cmath>

#include <limits>
#include <utility>

#include "io/changes.hpp"
#include "io/memory.hpp"
#include "io/native/companion.hpp"
#include "io/rules/roles.hpp"
#include "io/text.hpp"
#include "io/vtk/grid.hpp"
#include "io/vtk/vtk.hpp"

namespace planish::io {
namespace {

template <class Array, class Values>
vtkSmartPointer<Array> make_array(const std::string& name, const Values& values, int components = 1) {
  auto array = vtkSmartPointer<Array>::New();
  array->SetName(name.c_str());
  array->SetNumberOfComponents(components);
  array->SetNumberOfValues(std::ssize(values));
  ask_for_huge_pages(array->GetPointer(0), values.size() * sizeof(typename Array::ValueType));
  std::copy(values.begin(), values.end(), array->GetPointer(0));
  return array;
}

/// With no copy, so the values must outlast it.
template <class Array, class T>
vtkSmartPointer<Array> lend_array(const char* name, const std::vector<T>& values, int components = 1) {
  auto array = make_array<Array>(name, std::span<T>(), components);
  array->SetArray(const_cast<T*>(values.data()), std::ssize(values), /*save=*/1);
  return array;
}

vtkSmartPointer<vtkDoubleArray> true_points(const Mesh& mesh) {
  const std::array<double, 3> origin = origin_of(mesh);
  if (origin == std::array<double, 3>{}) return lend_array<vtkDoubleArray>("Points", mesh.points, 3);
  auto array = make_array<vtkDoubleArray>("Points", mesh.points, 3);
  const std::span<double> values = values_of(array.Get());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] += origin[i % 3];
  return array;
}

void add_tags(vtkFieldData& data, const Tags& tags) {
  if (std::all_of(tags.values.begin(), tags.values.end(), [](std::int64_t tag) { return std::in_range<int>(tag); })) {
    data.AddArray(make_array<vtkIntArray>(tags.name, tags.values));
  } else {
    data.AddArray(make_array<vtkTypeInt64Array>(tags.name, tags.values));
  }
}

/// Writers cache ranges in the arrays that they are given, so each write gets its own objects around shared values.
void share_arrays(vtkFieldData& from, vtkFieldData& to) {
  auto* old_roles = vtkDataSetAttributes::SafeDownCast(&from);
  for (int i = 0; i < from.GetNumberOfArrays(); ++i) {
    vtkAbstractArray* array = from.GetAbstractArray(i);
    const auto copy = vtkSmartPointer<vtkAbstractArray>::Take(array->NewInstance());
    if (auto* numbers = vtkDataArray::SafeDownCast(copy)) {
      numbers->ShallowCopy(from.GetArray(i));
      numbers->SetLookupTable(from.GetArray(i)->GetLookupTable());
    } else {
      copy->SetNumberOfComponents(array->GetNumberOfComponents());
      copy->DeepCopy(array);
    }
    copy->SetName(array->GetName());
    if (array->HasAComponentName()) copy->CopyComponentNames(array);
    const int index = to.AddArray(copy);
    for (int role = 0; old_roles != nullptr && role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role) {
      if (old_roles->GetAbstractAttribute(role) != array) continue;
      vtkDataSetAttributes::SafeDownCast(&to)->SetActiveAttribute(index, role);
    }
  }
}

/// The vertex, line and face cells of a mesh that was built in code.
Extras extras_of(const Mesh& mesh) {
  Extras extras;
  for (std::size_t cell = 0; cell < mesh.cell_count(); ++cell) {
    extras.elements.sizes.push_back(nodes_of_cell(mesh, cell).size());
  }
  extras.elements.sizes.resize(mesh.cell_count() + mesh.lines.size() / 2, 2);
  if (!mesh.regions.empty() || !mesh.line_tags.empty()) {
    std::vector<std::int64_t>& tags = extras.cell_tags.emplace_back(Tags{"region", mesh.regions}).values;
    tags.resize(mesh.cell_count());
    tags.insert(tags.end(), mesh.line_tags.begin(), mesh.line_tags.end());
    tags.resize(extras.elements.sizes.size());
  }
  if (!mesh.metric.empty()) extras.fields.push_back({"metric", mesh.metric_components, mesh.metric});
  return extras;
}

/// Returns the grid's cell for each of the mesh's.
std::vector<std::int64_t> build_cells(const Mesh& mesh, const Extras& extras, vtkUnstructuredGrid& grid) {
  vtkNew<vtkUnsignedCharArray> types;
  vtkNew<vtkTypeInt64Array> offsets;
  vtkNew<vtkTypeInt64Array> connectivity;
  types->SetNumberOfValues(static_cast<vtkIdType>(extras.elements.sizes.size()));
  offsets->SetNumberOfValues(types->GetNumberOfValues() + 1);
  const std::size_t corners = mesh.connectivity.size() + mesh.lines.size() + extras.elements.vertices.size() +
                              extras.elements.hidden_nodes.size();
  connectivity->Allocate(static_cast<vtkIdType>(corners));
  offsets->SetValue(0, 0);
  std::vector<std::int64_t> cell_of_face;
  extras.elements.for_each(mesh, [&](std::size_t element, NodeSpan nodes) {
    const auto cell = static_cast<vtkIdType>(element);
    const vtkIdType start = offsets->GetValue(cell);
    if (connectivity->GetNumberOfValues() == start) {
      for (const std::int32_t node : nodes) connectivity->InsertNextValue(node);
      types->SetValue(cell, cell_type(nodes.size(), nodes.size() > 2 ? mesh.order : 1));
    } else {  // the second half of a curved line, whose middle comes last
      connectivity->SetValue(start + 1, nodes[1]);
      connectivity->InsertNextValue(nodes[0]);
      types->SetValue(cell, cell_type(3, 2));
    }
    offsets->SetValue(cell + 1, connectivity->GetNumberOfValues());
    if (extras.elements.is_face(element)) cell_of_face.push_back(cell);
  });
  set_cells(grid, types, offsets, connectivity);
  return cell_of_face;
}

void add_cell_arrays(const Extras& extras, vtkCellData& data) {
  for (const Tags& tags : extras.cell_tags) add_tags(data, tags);
  for (const Field& field : extras.cell_fields) {
    data.AddArray(make_array<vtkDoubleArray>(field.name, field.values, field.components));
  }
  if (!extras.elements.hidden.empty()) {
    static_assert(vtkDataSetAttributes::DUPLICATECELL == 1);
    data.AddArray(make_array<vtkUnsignedCharArray>(vtkDataSetAttributes::GhostArrayName(), extras.elements.hidden));
  }
  vtkDataArray* regions = data.GetArray(extras.regions.c_str());
  if (regions == nullptr || data.HasArray("region") != 0) return;
  const auto alias = vtkSmartPointer<vtkDataArray>::Take(regions->NewInstance());
  alias->ShallowCopy(regions);
  alias->SetName("region");
  data.AddArray(alias);
}

/// Pins that no vertex cell stands for become the array that is looked for when the file is read again.
void add_pins(const Mesh& mesh, const Extras& extras, vtkPointData& data) {
  std::vector<std::uint8_t> others = mesh.pinned;
  if (others.empty() || data.HasArray("fixed") != 0) return;
  for (const std::int32_t node : extras.elements.vertices) others[node] = 0;
  if (std::any_of(others.begin(), others.end(), [](std::uint8_t flag) { return flag != 0; })) {
    data.AddArray(make_array<vtkUnsignedCharArray>("fixed", mesh.pinned));
  }
}

/// The field's values, with normals and tangents as long as they were in the `old` array. Nothing for other fields.
std::vector<double> as_directions(const Field& field, vtkDataArray& old, const std::string& role) {
  if (field.components != 3 || !holds_directions(field.name, role)) return {};
  vtkNew<vtkDoubleArray> before;
  before->DeepCopy(&old);
  std::vector<double> values = field.values;
  keep_unit_length(values, values_of(before.Get()));
  return values;
}

/// Takes the place of the array of the same name, with its type, role and component names.
void add_field(const Field& field, vtkPointData& data) {
  int index = 0;
  vtkDataArray* old = data.GetArray(field.name.c_str(), index);
  const std::vector<double> directions =
      old != nullptr ? as_directions(field, *old, role_of(data, index)) : std::vector<double>();
  const std::vector<double>& values = directions.empty() ? field.values : directions;
  vtkSmartPointer<vtkDataArray> array;
  if (old != nullptr && old->GetDataType() == VTK_FLOAT) {
    array = make_array<vtkFloatArray>(field.name, values, field.components);
  } else {
    array = make_array<vtkDoubleArray>(field.name, values, field.components);
  }
  if (old != nullptr) array->SetLookupTable(old->GetLookupTable());
  if (old != nullptr && old->HasAComponentName()) array->CopyComponentNames(old);
  data.AddArray(array);
}

/// A copy of the array of the same name, in which the faces have the field's values.
template <class Array>
void add_cell_field(const Field& field, std::span<const std::int64_t> cell_of_face, vtkUnstructuredGrid& grid) {
  vtkNew<Array> array;
  vtkDataArray* old = grid.GetCellData()->GetArray(field.name.c_str());
  if (old != nullptr && old->GetNumberOfComponents() == field.components) {
    array->DeepCopy(old);
  } else {
    array->SetNumberOfComponents(field.components);
    array->SetNumberOfTuples(grid.GetNumberOfCells());
    array->Fill(std::numeric_limits<double>::quiet_NaN());
  }
  array->SetName(field.name.c_str());
  scatter_faces(field, cell_of_face, values_of(array.Get()));
  grid.GetCellData()->AddArray(array);
}

void add_cell_fields(const Mesh& mesh, std::span<const std::int64_t> cell_of_face, vtkUnstructuredGrid& grid) {
  for (const Field& field : mesh.cell_fields) {
    if (!fits_cells(field, mesh)) continue;
    const bool single = vtkFloatArray::SafeDownCast(grid.GetCellData()->GetArray(field.name.c_str())) != nullptr;
    (single ? add_cell_field<vtkFloatArray> : add_cell_field<vtkDoubleArray>)(field, cell_of_face, grid);
  }
}

/// The connectivity of the mesh's source, or a copy with the flips.
vtkSmartPointer<vtkTypeInt64Array> with_flips(const Mesh& mesh, vtkUnstructuredGrid& source) {
  const std::vector<ChangedCell> changed = changed_cells(mesh);
  if (changed.empty()) return source.GetCells()->GetConnectivityArray64();
  FlatCells cells = flat_cells(source);
  auto copy = make_array<vtkTypeInt64Array>("connectivity", cells.connectivity);
  cells.connectivity = values_of(copy.Get());
  for (const ChangedCell& cell : changed) {
    const auto nodes = cells.nodes(mesh.cell_ids.empty() ? cell.face : mesh.cell_ids[cell.face]);
    if (nodes.size() != cell.after.size()) throw ArgumentError("a changed triangle is part of a strip");
    std::ranges::copy(cell.after, nodes.begin());
  }
  return copy;
}

/// A vertex, a line or a hidden cell gets 1, so that it never looks like the worst cell.
void add_quality(const char* name, const std::vector<double>& quality, const std::vector<std::int64_t>& cell_of_face,
                 vtkUnstructuredGrid& grid) {
  const vtkIdType cells = grid.GetNumberOfCells();
  grid.GetCellData()->RemoveArray(name);
  // VTK cannot read NaN from text, so a cell that is left out gets 1, as any other without a quality does.
  const bool complete = std::ranges::none_of(quality, [](double q) { return std::isnan(q); });
  grid.GetCellData()->AddArray(
      complete && cell_of_face.empty() && std::ssize(quality) == cells
          ? lend_array<vtkDoubleArray>(name, quality)
          : make_array<vtkDoubleArray>(name, quality_by_cell(quality, cell_of_face, cells, 1)));
}

void add_movement(const Mesh& mesh, vtkPointData& data) {
  if (mesh.colors.empty()) return;
  data.RemoveArray("planish_displacement");
  data.RemoveArray("planish_color");
  if (mesh.source) {
    const auto moved = make_array<vtkDoubleArray>("planish_displacement", mesh.points, 3);
    const std::span<double> values = values_of(moved.Get());
    std::transform(values.begin(), values.end(), mesh.source->points.begin(), values.begin(), std::minus<>());
    data.AddArray(moved);
  }
  data.AddArray(lend_array<vtkIntArray>("planish_color", mesh.colors));
  if (mesh.adapted_metric.empty()) return;
  data.RemoveArray("planish_metric");
  data.AddArray(lend_array<vtkDoubleArray>("planish_metric", mesh.adapted_metric, 6));
}

}  // namespace

bool fits_polydata(const Mesh& mesh) {
  if (mesh.order != 1) return false;
  if (!mesh.source) return mesh.lines.empty();
  if (mesh.source->vtk) {
    const FlatCells cells = flat_cells(*mesh.source->vtk->grid);
    for (std::size_t cell = 0; cell < cells.types.size(); ++cell) {
      if (cells.order(cell) != 1) return false;
    }
    return in_polydata_order(cells.types);
  }
  if (!mesh.source->extras.elements.curved_lines.empty()) return false;
  const std::vector<std::uint8_t>& sizes = mesh.source->extras.elements.sizes;
  return std::is_sorted(sizes.begin(), sizes.end(), [](int a, int b) { return std::min(a, 3) < std::min(b, 3); });
}

Grid assemble_grid(const Mesh& mesh, bool extra_arrays) {
  Grid grid = Grid::New();
  vtkNew<vtkPoints> points;
  points->SetData(true_points(mesh));
  grid->SetPoints(points);
  vtkPointData& point_data = *grid->GetPointData();

  const Extras from_code = mesh.source ? Extras{} : extras_of(mesh);
  const Extras& extras = mesh.source ? mesh.source->extras : from_code;
  std::vector<std::int64_t> cell_of_face;
  if (mesh.source && mesh.source->vtk) {
    vtkUnstructuredGrid& old = *mesh.source->vtk->grid;
    vtkNew<vtkUnsignedCharArray> types;
    types->ShallowCopy(old.GetCellTypesArray());
    set_cells(*grid, types, old.GetCells()->GetOffsetsArray64(), with_flips(mesh, old));
    share_arrays(*old.GetPointData(), point_data);
    share_arrays(*old.GetCellData(), *grid->GetCellData());
    share_arrays(*old.GetFieldData(), *grid->GetFieldData());
    cell_of_face = mesh.cell_ids;
  } else {
    cell_of_face = build_cells(mesh, extras, *grid);
    add_cell_arrays(extras, *grid->GetCellData());
    for (const Tags& tags : extras.node_tags) add_tags(point_data, tags);
    add_pins(mesh, extras, point_data);
  }
  for (const auto* fields : {&extras.fields, &mesh.fields}) {
    for (const Field& field : *fields) {
      if (!is_auxiliary(field)) add_field(field, point_data);
    }
  }
  add_cell_fields(mesh, cell_of_face, *grid);
  if (extra_arrays) {
    const bool faceless = mesh.cell_count() == 0;  // such a piece must have the arrays of the others
    if (faceless || !mesh.quality.empty()) add_quality("planish_quality", mesh.quality, cell_of_face, *grid);
    if (faceless || !mesh.quality_before.empty())
      add_quality("planish_quality_before", mesh.quality_before, cell_of_face, *grid);
    add_movement(mesh, point_data);
    // What a viewer colours by when it opens the file.
    vtkCellData& cell_data = *grid->GetCellData();
    if (!mesh.quality.empty() && cell_data.GetScalars() == nullptr) cell_data.SetActiveScalars("planish_quality");
  }
  return grid;
}

}  // namespace planish::io
