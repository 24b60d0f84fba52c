# The build target `generate` writes the marked parts, from the table of options.
openapi: 3.0.3
info:
  title: Planish
  version: "1"
  description: >
    Smooths and measures unstructured 2D meshes. Query parameters have the names and meanings of the options of
    `planish smooth`. A switch is on when its value is empty, `true` in any letter case, or `1`. `threads` is capped
    at the server's, `device` must be the server's, and `backend` defaults to the server's.
servers:
  - url: http://127.0.0.1:8750
security: [{}, token: []]

paths:
  /v1/smooth:
    post:
      operationId: smooth
      summary: Smooth a mesh
      parameters:
        # begin generated references for smooth
        - $ref: "#/components/parameters/method"
        - $ref: "#/components/parameters/target"
        - $ref: "#/components/parameters/metric-scale"
        - $ref: "#/components/parameters/lonlat"
        - $ref: "#/components/parameters/z-as-field"
        - $ref: "#/components/parameters/metric"
        - $ref: "#/components/parameters/adapt"
        - $ref: "#/components/parameters/boundary"
        - $ref: "#/components/parameters/corner-angle"
        - $ref: "#/components/parameters/feature-angle"
        - $ref: "#/components/parameters/max-deviation"
        - $ref: "#/components/parameters/max-move"
        - $ref: "#/components/parameters/only-below"
        - $ref: "#/components/parameters/flip"
        - $ref: "#/components/parameters/pin"
        - $ref: "#/components/parameters/max-change"
        - $ref: "#/components/parameters/regions"
        - $ref: "#/components/parameters/sweeps"
        - $ref: "#/components/parameters/tolerance"
        - $ref: "#/components/parameters/backend"
        - $ref: "#/components/parameters/threads"
        - $ref: "#/components/parameters/device"
        - $ref: "#/components/parameters/no-data"
        - $ref: "#/components/parameters/carry"
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/encoding"
        - $ref: "#/components/parameters/legacy-version"
        - $ref: "#/components/parameters/no-extra-arrays"
        - $ref: "#/components/parameters/require"
        # end generated
        - $ref: "#/components/parameters/json"
      requestBody: {$ref: "#/components/requestBodies/mesh"}
      responses:
        "200": {$ref: "#/components/responses/result"}
        "429": {$ref: "#/components/responses/full"}
        default: {$ref: "#/components/responses/error"}

  /v1/quality:
    post:
      operationId: quality
      summary: Measure a mesh
      description: Answers with the report, or with an annotated copy of the mesh when `format` is `vtu` or `vtk`.
      parameters:
        # begin generated references for quality
        - $ref: "#/components/parameters/target"
        - $ref: "#/components/parameters/metric-scale"
        - $ref: "#/components/parameters/lonlat"
        - $ref: "#/components/parameters/z-as-field"
        - $ref: "#/components/parameters/metric"
        - $ref: "#/components/parameters/adapt"
        - $ref: "#/components/parameters/boundary"
        - $ref: "#/components/parameters/corner-angle"
        - $ref: "#/components/parameters/feature-angle"
        - $ref: "#/components/parameters/pin"
        - $ref: "#/components/parameters/regions"
        - $ref: "#/components/parameters/backend"
        - $ref: "#/components/parameters/threads"
        - $ref: "#/components/parameters/device"
        - $ref: "#/components/parameters/no-data"
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/encoding"
        - $ref: "#/components/parameters/legacy-version"
        - $ref: "#/components/parameters/require"
        # end generated
      requestBody: {$ref: "#/components/requestBodies/mesh"}
      responses:
        "200": {$ref: "#/components/responses/result"}
        "429": {$ref: "#/components/responses/full"}
        default: {$ref: "#/components/responses/error"}

  /v1/health:
    get:
      operationId: health
      summary: The version, the back ends and the queue
      responses:
        "200": {$ref: "#/components/responses/health"}
        "503": {$ref: "#/components/responses/health"}
        default: {$ref: "#/components/responses/error"}
    head:
      operationId: healthStatus
      summary: The same status, without the body
      responses:
        "200": {description: Healthy}
        default: {description: Unhealthy or refused}

components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: Needed on every path when the server has a token}

  parameters:
    # begin generated parameters
    method:
      name: method
      in: query
      schema: {type: string, enum: ["optimize", "laplacian", "midpoint"], default: "optimize"}
      description: "How a node is moved"
    target:
      name: target
      in: query
      schema: {type: string, enum: ["auto", "shape", "input", "orthogonal"], default: "auto"}
      description: "Without a metric: auto keeps layers, grading and angles, and makes other cells regular; input keeps more and moves less; shape makes every cell regular; orthogonal, which auto means for a UGRID file, is for solvers that use circumcentres"
    metric-scale:
      name: metric-scale
      in: query
      schema: {type: string}
      description: "X|fit: Multiply the edge lengths that the metric asks for by this, or fit them to the mesh's cell count. Left out, they are fitted if they ask for under half or over twice the cells"
    lonlat:
      name: lonlat
      in: query
      schema: {type: boolean}
      description: "Coordinates are degrees: measure shape on the sphere, and sizes in metres"
    z-as-field:
      name: z-as-field
      in: query
      schema: {type: boolean}
      description: "z is a height over the xy plane: measure the xy projection, and resample z where nodes move"
    metric:
      name: metric
      in: query
      schema: {type: string}
      description: "A point array of edge lengths or tensors to measure cells in. A metric is used only when named"
    adapt:
      name: adapt
      in: query
      schema: {type: string}
      description: "A point field to resolve: the metric is built from its second derivatives, and fitted to the cell count"
    boundary:
      name: boundary
      in: query
      schema: {type: string, enum: ["fixed", "slide"], default: "fixed"}
      description: "Whether nodes slide along boundaries and region interfaces"
    corner-angle:
      name: corner-angle
      in: query
      schema: {type: number, minimum: 0, maximum: 180, exclusiveMaximum: true, default: 30}
      description: "A sliding boundary that turns by more degrees than this has a corner"
    feature-angle:
      name: feature-angle
      in: query
      schema: {type: number, minimum: 0, maximum: 180, exclusiveMaximum: true, default: 30}
      description: "On a curved surface, an edge whose cells turn by more degrees than this acts as a boundary"
    max-deviation:
      name: max-deviation
      in: query
      schema: {type: number, minimum: 1.0e-09, maximum: 1, default: 0.1}
      description: "Keep a curved surface within this many edge lengths of the input's, local or mean, whichever is less"
    max-move:
      name: max-move
      in: query
      schema: {type: number, minimum: 0, exclusiveMinimum: true}
      description: "Move no node farther than this many times its mean input edge length"
    only-below:
      name: only-below
      in: query
      schema: {type: number, minimum: 0, exclusiveMinimum: true, maximum: 1}
      description: "Move only the nodes round cells that score under this against their target, as few as will do"
    flip:
      name: flip
      in: query
      schema: {type: boolean}
      description: "Also flip edges between triangles, which gives cells other nodes"
    pin:
      name: pin
      in: query
      schema: {type: array, items: {type: string}}
      description: "NAME|none: Nodes that must stay: a point array that is not 0 there, or a marker, physical group, node string or set; may be repeated. The array 'fixed' counts too, unless another array comes first or a NAME is none"
    max-change:
      name: max-change
      in: query
      schema: {type: array, items: {type: string}}
      description: "Change a point field, as a piecewise-linear surface, by at most X at every input node; 'depth' is the bed of any coastal file; may be repeated"
    regions:
      name: regions
      in: query
      schema: {type: string}
      description: "NAME|none: A cell array whose interfaces are kept. By default the first of the usual names, such as 'region'"
    sweeps:
      name: sweeps
      in: query
      schema: {type: integer, minimum: 0, default: 10000}
      description: "The most sweeps to make, in each of which every node may move once"
    tolerance:
      name: tolerance
      in: query
      schema: {type: number, minimum: 0, maximum: 1, exclusiveMaximum: true, default: 0.001}
      description: "Stop when the relative gain falls below this; 0 runs to the cap"
    backend:
      name: backend
      in: query
      schema: {type: string, enum: ["auto", "cpu", "cuda"]}
      description: "Where the work runs; auto takes the GPU when the job repays starting it"
    threads:
      name: threads
      in: query
      schema: {type: integer, minimum: 0}
      description: "CPU threads; 0 takes all cores"
    device:
      name: device
      in: query
      schema: {type: integer, minimum: 0}
      description: "Which GPU"
    no-data:
      name: no-data
      in: query
      schema: {type: number}
      description: "A field value that marks missing data, and is not interpolated. It replaces the usual ones: -99999, -9999, and 1e30 or more in size"
    carry:
      name: carry
      in: query
      schema: {type: array, items: {type: string}}
      description: "NAME|all: A point array that moves with its nodes and is not resampled, or a cell array that flips ignore; may be repeated"
    format:
      name: format
      in: query
      schema: {type: string, enum: ["same", "vtu", "vtk"], default: "same"}
      description: "The format of the results in a batch, or of the service's answer"
    encoding:
      name: encoding
      in: query
      schema: {type: string, enum: ["binary", "ascii", "raw"]}
      description: "How VTK output is encoded"
    legacy-version:
      name: legacy-version
      in: query
      schema: {type: string, enum: ["4.2", "5.1"], default: "5.1"}
      description: "The layout of .vtk output"
    no-extra-arrays:
      name: no-extra-arrays
      in: query
      schema: {type: boolean}
      description: "Leave the planish_* arrays out of VTK output"
    require:
      name: require
      in: query
      schema: {type: array, items: {type: string}}
      description: "A limit on a figure of the result, such as 'min_angle>=20'; may be repeated. A miss is named, and the file is still written"
    # end generated
    json: {name: json, in: query, schema: {type: boolean}, description: Answer with the report alone}

  requestBodies:
    mesh:
      required: true
      description: A mesh in any single-file format, which is recognised from its content.
      content:
        application/octet-stream:
          schema: {type: string, format: binary}
        multipart/form-data:
          schema:
            type: object
            required: [mesh]
            additionalProperties: false
            properties:
              mesh: {type: string, format: binary}
              metric: {type: string, format: binary, description: A Medit .sol or .solb file}

  responses:
    result:
      description: Done. Cells that stay inverted, and a `require` that is missed, are in the report and are not an error.
      headers:
        Planish-Report:
          description: The report, when the body is a file. One that would pass 3,500 bytes is shortened.
          content: {application/json: {schema: {$ref: "#/components/schemas/Report"}}}
      content:
        application/octet-stream: {schema: {type: string, format: binary}}
        application/json: {schema: {$ref: "#/components/schemas/Report"}}
    health:
      description: The status is 503 when a GPU that the server started no longer runs kernels.
      content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}
    full:
      description: The queue is full.
      headers: {Retry-After: {schema: {type: integer}, description: In seconds}}
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    error:
      description: >
        400 a bad option, form or request; 401 no token or a wrong one; 408 the request came too slowly; 413 the body
        or the decoded mesh is too large; 415 a Content-Encoding; 422 a file that cannot be read or smoothed; 431 a
        header that is too long; 500 the server's own fault; 503 the GPU failed, memory ran out or the server is
        stopping or full; 504 the job timed out.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}

  schemas:
    # begin generated reported choices
    ReportedBackend: {type: string, enum: ["cpu", "cuda"]}
    ReportedMethod: {type: string, enum: ["optimize", "laplacian", "midpoint"]}
    ReportedTarget: {type: string, enum: ["shape", "input", "metric", "reference", "orthogonal"]}
    ReportedStop: {type: string, enum: ["converged", "sweep_limit", "work_limit"]}
    # end generated
    Code: {type: string, description: "What programs go by, such as `metric_mismatch`. Later versions add codes"}
    Diagnostic:
      type: object
      required: [code, message]
      properties: {code: {$ref: "#/components/schemas/Code"}, message: {type: string}}
    Error:
      type: object
      required: [error, code]
      properties: {error: {type: string}, code: {$ref: "#/components/schemas/Code"}}
    Quality:
      type: object
      properties:
        min: {type: number, description: Over all cells}
        worst: {type: number, description: Over cells with a free node}
        p1: {type: number}
        mean: {type: number}
        inverted: {type: integer}
        min_angle: {type: number}
        max_angle: {type: number}
        min_edge: {type: number}
        max_area_ratio: {type: number, nullable: true, description: Of two cells that share an edge; null if infinite}
        max_non_orthogonality: {type: number, description: "In degrees, centroid to centroid"}
        max_valence: {type: integer, description: The most cells at a node}
        target_worst: {type: number, description: "As `worst`, with each cell judged against its own target"}
        target_mean: {type: number}
        left_out: {type: integer, description: "Cells that are valid but have no quality, and are in no other figure"}
        max_cosine:
          type: number
          description: >-
            Of |cos| between each inner edge and the line that joins its cells' circumcentres. This and the next two
            are there for a UGRID file, or the target `orthogonal`
        mean_cosine: {type: number}
        skewed_edges: {type: integer, description: Those where it is over 0.02}
        min_time_step:
          type: number
          nullable: true
          description: "With a bed: the least of an edge's length over sqrt(g depth); null if all nodes are dry"
        surface: {type: boolean, description: The mesh is a curved surface}
        min_cell: {type: integer}
        min_location: {type: array, items: {type: number}, minItems: 3, maxItems: 3}
        target_min_cell: {type: integer, description: The cell that is farthest from its target}
        target_min_location: {type: array, items: {type: number}, minItems: 3, maxItems: 3}
        inverted_cells: {type: array, items: {type: integer}, maxItems: 10}
        histogram: {type: array, items: {type: integer}, minItems: 20, maxItems: 20}
    Change:
      type: object
      properties:
        move: {type: number, description: "The largest, in local edge lengths"}
        size: {type: number, description: "The factor by which the local cell size changed, at the 99th percentile"}
        layer_height: {type: number, nullable: true, description: "The largest factor at a wall; null with no layer"}
        flips: {type: integer}
        deviation: {type: number, description: "From a curved input surface, in the units of `max-deviation`; else 0"}
        depth: {type: number, description: "With a bed, as the next two: its greatest change at an input node"}
        volume: {type: number, description: "The relative change of the water's, up to the datum"}
        wet_dry: {type: integer, description: "The nodes that were wet and are dry, or the reverse"}
        fields:
          type: object
          description: For each resampled field, by name, the relative change of its integral
          additionalProperties: {type: number, nullable: true}
    Miss:
      type: object
      required: [require, value]
      properties: {require: {type: string, example: "min_angle>=30"}, value: {type: number, nullable: true}}
    Report:
      type: object
      description: Measuring gives only the required keys.
      required: [nodes, cells, regions_from, pins_from, measure, before, seconds, missed, warnings, diagnostics]
      properties:
        nodes: {type: integer}
        cells: {type: integer}
        regions_from: {type: string, nullable: true}
        pins_from: {type: string, nullable: true}
        measure: {type: string, enum: [shape, metric]}
        before: {$ref: "#/components/schemas/Quality"}
        after: {$ref: "#/components/schemas/Quality"}
        change: {$ref: "#/components/schemas/Change"}
        free_nodes: {type: integer}
        colors: {type: integer}
        backend: {$ref: "#/components/schemas/ReportedBackend"}
        method: {$ref: "#/components/schemas/ReportedMethod"}
        target: {$ref: "#/components/schemas/ReportedTarget"}
        sweeps: {type: integer}
        stop: {$ref: "#/components/schemas/ReportedStop"}
        seconds: {type: object, additionalProperties: {type: number}}
        missed: {type: array, items: {$ref: "#/components/schemas/Miss"}, description: Each `require` that is not met}
        warnings: {type: array, items: {type: string}, description: The messages of `diagnostics`}
        diagnostics: {type: array, items: {$ref: "#/components/schemas/Diagnostic"}}
    Health:
      type: object
      required: [status, version, backends, queue]
      properties:
        status: {type: string, enum: [ok, unhealthy]}
        version: {type: string}
        backends: {type: array, items: {$ref: "#/components/schemas/ReportedBackend"}}
        no_device_reason: {type: string, nullable: true}
        error: {type: string}
        queue:
          type: object
          properties:
            running: {type: integer}
            waiting: {type: integer}
            max_running: {type: integer}
            max_waiting: {type: integer}
