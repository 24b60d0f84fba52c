openapi: 3.0.3
info:
  title: Planish
  version: "1"
  description: >
    Smooths and measures unstructured 2D meshes. Query parameters have the names and meanings of the options of
    `planish smooth`. A switch is on when its value is empty, `true` or `1`.
servers:
  - url: http://127.0.0.1:8750
security: [{}, token: []]

paths:
  /v1/smooth:
    post:
      operationId: smooth
      summary: Smooth a mesh
      parameters:
        - {name: method, in: query, schema: {type: string, enum: [optimize, laplacian, midpoint], default: optimize}}
        - {name: target, in: query, schema: {type: string, enum: [auto, shape, input], default: auto}}
        - {name: sweeps, in: query, schema: {type: integer, minimum: 0}, description: A cap; 0 only converts}
        - {name: tolerance, in: query, schema: {type: number, minimum: 0}, description: 0 runs to the cap}
        - {name: max-move, in: query, schema: {type: number}, description: In mean input edge lengths; above 0}
        - {name: carry, in: query, schema: {type: array, items: {type: string}}, description: Arrays not resampled}
        - {name: no-extra-arrays, in: query, schema: {type: boolean}}
        - $ref: "#/components/parameters/metric"
        - $ref: "#/components/parameters/metric-scale"
        - $ref: "#/components/parameters/lonlat"
        - $ref: "#/components/parameters/z-as-field"
        - $ref: "#/components/parameters/boundary"
        - $ref: "#/components/parameters/corner-angle"
        - $ref: "#/components/parameters/pin"
        - $ref: "#/components/parameters/regions"
        - $ref: "#/components/parameters/backend"
        - $ref: "#/components/parameters/threads"
        - $ref: "#/components/parameters/device"
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/encoding"
        - $ref: "#/components/parameters/legacy-version"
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
        - $ref: "#/components/parameters/metric"
        - $ref: "#/components/parameters/metric-scale"
        - $ref: "#/components/parameters/lonlat"
        - $ref: "#/components/parameters/z-as-field"
        - $ref: "#/components/parameters/boundary"
        - $ref: "#/components/parameters/corner-angle"
        - $ref: "#/components/parameters/pin"
        - $ref: "#/components/parameters/regions"
        - $ref: "#/components/parameters/backend"
        - $ref: "#/components/parameters/threads"
        - $ref: "#/components/parameters/device"
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/encoding"
        - $ref: "#/components/parameters/legacy-version"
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

components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: Needed on every path when the server has a token}

  parameters:
    metric: {name: metric, in: query, schema: {type: string}, description: A point array of lengths or tensors}
    metric-scale: {name: metric-scale, in: query, schema: {type: string}, description: A factor on lengths or `fit`}
    lonlat: {name: lonlat, in: query, schema: {type: boolean}, description: Coordinates are degrees}
    z-as-field: {name: z-as-field, in: query, schema: {type: boolean}, description: z is a height}
    boundary: {name: boundary, in: query, schema: {type: string, enum: [fixed, slide], default: fixed}}
    corner-angle: {name: corner-angle, in: query, schema: {type: number}, description: In degrees}
    pin: {name: pin, in: query, schema: {type: string}, description: A point array or `none`}
    regions: {name: regions, in: query, schema: {type: string}, description: A cell array or `none`}
    backend: {name: backend, in: query, schema: {type: string, enum: [auto, cpu, cuda]}}
    threads: {name: threads, in: query, schema: {type: integer, minimum: 0}, description: Capped at the server's}
    device: {name: device, in: query, schema: {type: integer}, description: Must be the server's}
    format: {name: format, in: query, schema: {type: string, enum: [same, vtu, vtk], default: same}}
    encoding: {name: encoding, in: query, schema: {type: string, enum: [binary, ascii, raw]}}
    legacy-version: {name: legacy-version, in: query, schema: {type: string, enum: ["4.2", "5.1"]}}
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
      description: Done. Cells that stay inverted are counted in the report and are not an error.
      headers:
        Planish-Report:
          description: The report, when the body is a file.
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
        stopping; 504 the job timed out.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}

  schemas:
    Error:
      type: object
      required: [error]
      properties: {error: {type: string}}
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
        min_cell: {type: integer}
        min_location: {type: array, items: {type: number}, minItems: 3, maxItems: 3}
        inverted_cells: {type: array, items: {type: integer}, maxItems: 10}
        histogram: {type: array, items: {type: integer}, minItems: 20, maxItems: 20}
    Report:
      type: object
      description: Measuring gives only the required keys.
      required: [nodes, cells, regions_from, pins_from, measure, before, seconds, warnings]
      properties:
        nodes: {type: integer}
        cells: {type: integer}
        regions_from: {type: string, nullable: true}
        pins_from: {type: string, nullable: true}
        measure: {type: string, enum: [shape, metric]}
        before: {$ref: "#/components/schemas/Quality"}
        after: {$ref: "#/components/schemas/Quality"}
        free_nodes: {type: integer}
        colors: {type: integer}
        backend: {type: string, enum: [cpu, cuda]}
        method: {type: string, enum: [optimize, laplacian, midpoint]}
        target: {type: string, enum: [shape, input, metric]}
        sweeps: {type: integer}
        stop: {type: string, enum: [converged, sweep_limit]}
        seconds: {type: object, additionalProperties: {type: number}}
        warnings: {type: array, items: {type: string}}
    Health:
      type: object
      required: [status, version, backends, queue]
      properties:
        status: {type: string, enum: [ok, unhealthy]}
        version: {type: string}
        backends: {type: array, items: {type: string, enum: [cpu, cuda]}}
        no_device_reason: {type: string, nullable: true}
        error: {type: string}
        queue:
          type: object
          properties:
            running: {type: integer}
            waiting: {type: integer}
            max_running: {type: integer}
            max_waiting: {type: integer}
