/* The C interface. It uses only types that Fortran's iso_c_binding has. Separate calls, and separate smoothers, are
 * safe from separate threads. A call that fails leaves the caller's arrays and report as they were.
 *
 * A struct that starts with `struct_size` may gain members at its end. Pass it to its init function before you fill
 * it in, and your program keeps working with later versions of the library. */
#ifndef PLANISH_PLANISH_H
#define PLANISH_PLANISH_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What every function that returns `int` returns. */
enum {
  PLANISH_OK = 0,
  PLANISH_ERROR_ARGUMENT = 1, /* an option or an argument is wrong, whatever the mesh holds */
  PLANISH_ERROR_MESH = 2,     /* the mesh cannot be smoothed */
  PLANISH_ERROR_DEVICE = 3,   /* there is no GPU, a launch failed, or device memory ran out */
  PLANISH_ERROR_MEMORY = 4,   /* host memory ran out */
  PLANISH_ERROR_OTHER = 5
};

enum { PLANISH_MEMORY_HOST = 0, PLANISH_MEMORY_DEVICE = 1 };
enum { PLANISH_BACKEND_AUTO = 0, PLANISH_BACKEND_CPU = 1, PLANISH_BACKEND_CUDA = 2 };
enum { PLANISH_METHOD_OPTIMIZE = 0, PLANISH_METHOD_LAPLACIAN = 1, PLANISH_METHOD_MIDPOINT = 2 };
enum {
  PLANISH_TARGET_AUTO = 0,
  PLANISH_TARGET_SHAPE = 1,
  PLANISH_TARGET_INPUT = 2,
  PLANISH_TARGET_METRIC = 3,
  PLANISH_TARGET_REFERENCE = 4,
  PLANISH_TARGET_ORTHOGONAL = 5
};
enum { PLANISH_FIELD_QUANTITY = 0, PLANISH_FIELD_CLASSES = 1, PLANISH_FIELD_DEPTH = 2, PLANISH_FIELD_ELEVATION = 3 };
enum { PLANISH_BOUNDARY_FIXED = 0, PLANISH_BOUNDARY_SLIDE = 1 };
enum {
  PLANISH_STOP_CONVERGED = 0,
  PLANISH_STOP_SWEEP_LIMIT = 1,
  PLANISH_STOP_CANCELLED = 2,
  PLANISH_STOP_WORK_LIMIT = 3
};

/* A point field that is resampled in place at the nodes' new positions, or a cell field. */
typedef struct planish_field {
  double* values;
  int64_t components;
} planish_field;

/* The caller's own arrays. Only the first four members after `struct_size` are required. */
typedef struct planish_mesh {
  size_t struct_size;
  double* points; /* smoothed in place */
  int64_t node_count;
  const void* connectivity; /* the nodes of each cell, wound either way */
  int64_t cell_count;

  int32_t dimension;      /* 2 (default), or 3 for a mesh in any plane or on a curved surface */
  int32_t stride;         /* doubles from one point to the next; 0 means `dimension` */
  int32_t integer_size;   /* bytes of a signed integer in each `void*` array: 4 (default) or 8 */
  int32_t index_base;     /* what connectivity, offsets, lines and messages count from: 0, or 1 in host memory */
  int32_t nodes_per_cell; /* from 3 (default) to 64; ignored when there are offsets */
  int32_t memory;         /* where all the arrays live, except the lists of fields, which are on the host */
  void* stream;           /* the cudaStream_t that orders work on device arrays */

  const void* offsets;         /* for mixed meshes: where each cell starts, and then the end */
  int64_t connectivity_length; /* required with offsets */

  const void* regions;   /* a tag a cell; nodes between regions are fixed, or slide */
  const uint8_t* pinned; /* a flag a node; a pinned node never moves */
  const void* lines;     /* pairs of nodes, which are fixed, or slide on a boundary or an interface */
  const void* line_tags; /* a tag a line; a node where the tag changes does not slide */
  int64_t line_count;

  const planish_field* fields;
  int64_t field_count;
  const double* metric;      /* a tensor a node; read only, so list it in `fields` to resample it */
  int32_t metric_components; /* 1 (edge length), 3 (default: m11, m12, m22), 4, 6 (xx yy zz xy yz xz) or 9 */
  int32_t single_precision;  /* move nodes only to coordinates that a float can hold */

  double* quality_before; /* output, a value a cell */
  double* quality;        /* output, a value a cell */
  int32_t* colors;        /* output, a value a node; -1 on fixed nodes */

  /* Outputs with the option `assess`. */
  double* target_quality_before; /* a value a cell: its quality against its own target */
  double* target_quality;
  double* field_changes; /* a value a field: the relative change of its integral; always on the host */

  const double* reference;  /* the nodes at rest, laid out as `points`; the free nodes then follow the fixed ones */
  const double* adapt;      /* a field that gives the metric; read only, so list it in `fields` to resample it */
  int64_t adapt_components; /* 1 by default */
  double* adapted_metric;   /* output with `adapt`: at each node of the result, xx yy zz xy yz xz */

  /* Used only with the option `flip`. */
  void* new_connectivity;           /* output, laid out as `connectivity`, which it may be */
  const void* labels;               /* a tag a cell; edges between two labels stay, though their nodes move */
  const planish_field* cell_fields; /* remapped in place, so that each keeps its integral */
  int64_t cell_field_count;

  /* With 1 (default), a cell of five or more nodes is a polygon. With 2, each cell lists its corners, the middles of
   * the edges that start at them, and perhaps its centre: 6 nodes for a triangle, and 8 or 9 for a quad. */
  int64_t order;

  /* A value for each of `fields`, always on the host. */
  const int32_t* field_kinds; /* classes are never blended; the first depth or elevation is the bed */
  const double* max_changes;  /* of the field as a piecewise-linear surface, at any input node; 0 sets no limit */
} planish_mesh;

/* Each member means what its namesake in planish/smooth.hpp does, and has the same default. */
typedef struct planish_options {
  size_t struct_size;
  int32_t backend;
  int32_t threads;
  int32_t device;
  int32_t method;
  int32_t target;
  int32_t boundary;
  int32_t fit_metric;
  int32_t lonlat;
  int32_t z_as_field;
  int32_t sweeps;
  double tolerance;
  double metric_scale;
  double corner_angle;
  double max_move;

  /* Called every `every` sweeps on the calling thread. Return 0 to stop with the mesh as it then is. */
  int (*on_progress)(void* user_data, int32_t sweep, double fraction);
  void* user_data;
  int64_t every;

  double only_below;
  double no_data;
  int32_t fit_far_metric;
  int32_t assess;
  int64_t flip;

  double feature_angle;
  double max_deviation;
} planish_options;

/* Cell quality is 1 for an ideal cell, 0 for a flat one and negative when inverted. This struct will not grow. */
typedef struct planish_statistics {
  double min;   /* over all cells */
  double worst; /* over the cells that have a free node */
  double p1;    /* the first percentile */
  double mean;
  double min_angle; /* in degrees */
  double max_angle;
  int64_t inverted;
  int64_t min_cell; /* the cell that has `min` */
} planish_statistics;

/* What a solver feels, and the cells against their own targets. This struct will not grow. */
typedef struct planish_assessment {
  double min_edge;
  double max_area_ratio;        /* of two cells that share an edge */
  double max_non_orthogonality; /* in degrees, between an edge's normal and the line that joins the centroids */
  double target_worst;          /* as `worst` and `mean`, but of each cell against its own target */
  double target_mean;
  int64_t target_min_cell; /* the cell that is farthest from its target */
  int64_t max_valence;     /* the most cells at a node */
} planish_assessment;

typedef struct planish_report {
  size_t struct_size;
  int64_t free_nodes;
  int32_t colors;
  int32_t backend; /* what ran */
  int32_t method;
  int32_t target; /* what was aimed at */
  int32_t sweeps;
  int32_t stop;
  planish_statistics before;
  planish_statistics after;
  double transfer_seconds;
  double setup_seconds;
  double smooth_seconds;

  /* Measured with the option `assess`. */
  planish_assessment assessed_before;
  planish_assessment assessed_after;
  double move;         /* the largest, in units of the node's mean input edge length */
  double size_change;  /* the factor by which the local cell size changed, at the 99th percentile of the nodes */
  double layer_change; /* the largest factor by which a kept layer's height at a wall changed; 0 if there is none */

  int64_t flips; /* the edges that the input lacks */

  int64_t left_out; /* cells that are valid but have no quality: it is NaN, and they are in no figure */
  int64_t surface;  /* 1 if the mesh is a curved surface, else 0 */
  double deviation; /* the greatest distance from that surface, in the units of the option `max_deviation` */

  /* With the target orthogonal; otherwise NaN. Of |cos| between each inner edge and the line that joins its cells'
   * circumcentres. */
  double max_cosine_before;
  double max_cosine;
  double mean_cosine_before;
  double mean_cosine;
  int64_t skewed_edges_before; /* those where it is over 0.02 */
  int64_t skewed_edges;

  /* With the option `assess` and a bed. Water stands up to the datum. */
  double min_time_step_before; /* the least of an edge's length over sqrt(g depth); NaN without a bed */
  double min_time_step;
  double depth_change;  /* the greatest at an input node */
  double volume_change; /* relative */
  int64_t wet_dry;      /* the nodes that were wet and are dry, or the reverse */
} planish_report;

/* Set the defaults. `size` is the size of the caller's struct. */
int planish_mesh_init(planish_mesh* mesh, size_t size);
int planish_options_init(planish_options* options, size_t size);
int planish_report_init(planish_report* report, size_t size);

/* Smooths in place. `options` and `report` may be null. Cells that stay inverted are a result, not an error. */
int planish_smooth(const planish_mesh* mesh, const planish_options* options, planish_report* report);

/* Measures the mesh and moves nothing. Of the mesh's outputs, only `quality` is written. */
int planish_quality(const planish_mesh* mesh, const planish_options* options, planish_statistics* statistics);

/* The same with the option `assess` set, which also writes `target_quality`. */
int planish_assess(const planish_mesh* mesh, const planish_options* options, planish_statistics* statistics,
                   planish_assessment* assessment);

/* Keeps the set-up of a mesh whose points change between calls. Creating it reads the cells, regions, labels, pins and
 * lines; the mesh's other arrays must outlive their use. With `flip`, each call starts from the cells that the last one
 * left. */
typedef struct planish_smoother planish_smoother;
int planish_smoother_create(const planish_mesh* mesh, const planish_options* options, planish_smoother** smoother);
int planish_smoother_smooth(planish_smoother* smoother, planish_report* report);
void planish_smoother_destroy(planish_smoother* smoother);

/* About this thread's last call that returned a status, and valid until its next: the cause of a failure, or else the
 * warnings, one a line. Never null. */
const char* planish_message(void);

/* The code of each line of that message, counted from 0, such as "metric_mismatch". Programs go by the code, since the
 * words may change. Empty past the last line, and never null. */
const char* planish_code(int32_t index);

const char* planish_version(void);

#ifdef __cplusplus
}
#endif

#endif
