/* The C interface for a mesh that is spread over MPI ranks. Link planish::mpi.
 *
 * Each function but planish_piece_init is collective, and does what its namesake in planish.h does. If it fails on one
 * rank, it returns the same status and message on all, and no rank's arrays change. */
#ifndef PLANISH_PLANISH_MPI_H
#define PLANISH_PLANISH_MPI_H

#include <mpi.h>

#include "planish/planish.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What makes a rank's mesh a piece of the whole. Messages and reports use these ids. The arrays are read only while a
 * call sets the mesh up, and the ids have 64 bits whatever the mesh's `integer_size`. */
typedef struct planish_piece {
  size_t struct_size;
  const int64_t* node_ids;    /* required: the global id of each node; any values will do */
  const int64_t* cell_ids;    /* with them, the result is the same however the mesh is cut */
  const uint8_t* ghost_cells; /* flags the cells that are copies of other ranks' */
} planish_piece;

int planish_piece_init(planish_piece* piece, size_t size);

int planish_mpi_smooth(MPI_Comm ranks, const planish_mesh* mesh, const planish_piece* piece,
                       const planish_options* options, planish_report* report);
int planish_mpi_quality(MPI_Comm ranks, const planish_mesh* mesh, const planish_piece* piece,
                        const planish_options* options, planish_statistics* statistics);

typedef struct planish_mpi_smoother planish_mpi_smoother;
int planish_mpi_smoother_create(MPI_Comm ranks, const planish_mesh* mesh, const planish_piece* piece,
                                const planish_options* options, planish_mpi_smoother** smoother);
int planish_mpi_smoother_smooth(planish_mpi_smoother* smoother, planish_report* report);
void planish_mpi_smoother_destroy(planish_mpi_smoother* smoother);

/* The same for Fortran's handle of a communicator. planish_mpi.f90 gives them the names above. */
int planish_mpi_smooth_f(MPI_Fint ranks, const planish_mesh* mesh, const planish_piece* piece,
                         const planish_options* options, planish_report* report);
int planish_mpi_quality_f(MPI_Fint ranks, const planish_mesh* mesh, const planish_piece* piece,
                          const planish_options* options, planish_statistics* statistics);
int planish_mpi_smoother_create_f(MPI_Fint ranks, const planish_mesh* mesh, const planish_piece* piece,
                                  const planish_options* options, planish_mpi_smoother** smoother);

#ifdef __cplusplus
}
#endif

#endif
