#include "apps/benchmark/vtk_baseline.hpp"

#include <vtkCellArray.h>
#include <vtkNew.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkSmoothPolyDataFilter.h>
#include <vtkUnstructuredGrid.h>
#include <vtkXMLUnstructuredGridReader.h>
#include <vtkXMLUnstructuredGridWriter.h>

#include <filesystem>

#include "io/elements.hpp"
#include "smoothing/stopwatch.hpp"

namespace planish::benchmark {

VtkSmoothing smooth_with_vtk(Subject& subject, int iterations) {
  const Mesh& mesh = subject.mesh();
  vtkNew<vtkPoints> points;
  points->SetDataTypeToDouble();
  for (std::size_t node = 0; node < mesh.node_count(); ++node) points->InsertNextPoint(&mesh.points[3 * node]);
  vtkNew<vtkCellArray> cells;
  for (std::size_t cell = 0; cell < mesh.cell_count(); ++cell) {
    const io::NodeSpan listed = io::nodes_of_cell(mesh, cell);
    const std::vector<vtkIdType> nodes(listed.begin(), listed.end());
    cells->InsertNextCell(static_cast<vtkIdType>(nodes.size()), nodes.data());
  }
  vtkNew<vtkPolyData> surface;
  surface->SetPoints(points);
  surface->SetPolys(cells);

  vtkNew<vtkSmoothPolyDataFilter> filter;
  filter->SetInputData(surface);
  if (subject.dimension() == 3) filter->SetSourceData(surface);
  filter->SetNumberOfIterations(iterations);
  filter->SetRelaxationFactor(0.5);
  filter->BoundarySmoothingOff();
  const detail::Stopwatch watch;
  filter->Update();
  const double seconds = watch.seconds();

  const MeshView view = subject.fresh(false);
  for (std::size_t node = 0; node < view.node_count; ++node) {
    std::copy_n(filter->GetOutput()->GetPoint(static_cast<vtkIdType>(node)), view.dimension,
                view.points + view.dimension * node);
  }
  return {seconds, quality(view, {.backend = Backend::cpu})};
}

Row time_vtk_files(const std::string& input, const std::string& output, int repeats) {
  const auto expect_cells = [](vtkXMLUnstructuredGridReader& reader, const std::string& path) {
    if (reader.GetOutput()->GetNumberOfCells() == 0) throw FileError("VTK finds no cells in " + path);
  };
  vtkNew<vtkXMLUnstructuredGridReader> result;
  result->SetFileName(output.c_str());
  result->Update();
  expect_cells(*result, output);
  const std::string scratch = output + ".by-vtk.vtu";
  std::vector<double> reads;
  std::vector<double> writes;
  for (int i = 0; i < repeats; ++i) {
    vtkNew<vtkXMLUnstructuredGridReader> reader;
    reader->SetFileName(input.c_str());
    const detail::Stopwatch reading;
    reader->Update();
    reads.push_back(reading.seconds());
    expect_cells(*reader, input);
    vtkNew<vtkXMLUnstructuredGridWriter> writer;
    writer->SetInputData(result->GetOutput());
    writer->SetFileName(scratch.c_str());
    writer->SetDataModeToBinary();
    writer->SetCompressionLevel(1);
    const detail::Stopwatch writing;
    writer->Write();
    writes.push_back(writing.seconds());
  }
  std::filesystem::remove(scratch);
  return {"VTK files", {{"read_ms", 1e3 * median(reads)}, {"write_ms", 1e3 * median(writes)}}};
}

}  // namespace planish::benchmark
