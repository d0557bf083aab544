import { FaceIndex, mirrors, type Mesh, type Method, type Scene, type Solution, type View } from '@zb/geometry';
import { createSolver, culledFaces } from '@zb/geometry/internal';
import { multiply, transformHomogeneous, transpose, type Plane } from '@zb/math';

// y is flipped, so that GL's first row is the top one, and its fill rule is top-left.
const VERTEX_SHADER = `#version 300 es
  uniform mat4 toClip;
  uniform vec4 toDepth, clipPlane;
  uniform uint firstId;
  layout(location = 0) in vec4 position;
  flat out uint id;
  out float depth, cut;
  void main() {
    gl_Position = toClip * position * vec4(1, -1, 1, 1);
    id = firstId + uint(gl_VertexID / 3);
    depth = dot(toDepth, position);
    cut = dot(clipPlane, position);
  }`;

const FRAGMENT_SHADER = `#version 300 es
  precision highp float;
  precision highp int;
  flat in uint id;
  in float depth, cut;
  out uvec4 result;
  void main() {
    if (cut > 0.0) discard;
    result = uvec4(id, floatBitsToUint(depth), 0, 0);
  }`;

const CUTS_NOTHING: Plane = [0, 0, 0, 0];

/** The browser's own 24-bit Z-buffer. Its time includes reading the ids and depths back. */
export function webglZBuffer(): Method {
  return {
    name: 'webgl',
    space: 'image',
    async prepare(scene) {
      const card = new GraphicsCard(scene);
      return createSolver(scene, { solve: (view) => card.solve(view), dispose: () => card.dispose() });
    },
  };
}

class GraphicsCard {
  private readonly gl: WebGL2RenderingContext;
  private readonly program: WebGLProgram;
  private readonly targets: readonly (readonly [WebGLRenderbuffer, format: number, attachment: number])[];
  private readonly buffers = new Map<Mesh, WebGLBuffer>();
  private readonly firstIds: Uint32Array;
  private size = '';

  constructor(private readonly scene: Scene) {
    const gl = new OffscreenCanvas(1, 1).getContext('webgl2');
    if (!gl) throw new Error('This browser offers no WebGL 2. Choose another method.');
    this.gl = gl;
    this.firstIds = new FaceIndex(scene).firstIds;
    this.program = link(gl);
    this.targets = [
      [gl.createRenderbuffer(), gl.RG32UI, gl.COLOR_ATTACHMENT0],
      [gl.createRenderbuffer(), gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT],
    ];
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    gl.enable(gl.DEPTH_TEST);
    gl.enableVertexAttribArray(0);
    for (const { mesh } of scene.instances) if (!this.buffers.has(mesh)) this.buffers.set(mesh, upload(gl, mesh));
  }

  solve(view: View): Solution {
    const { gl } = this;
    const { width, height, mask } = view;
    this.resize(width, height);
    gl.clearBufferuiv(gl.COLOR, 0, [0, 0, 0, 0]);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    this.draw(view);

    const pixels = new Uint32Array(4 * width * height);
    gl.readPixels(0, 0, width, height, gl.RGBA_INTEGER, gl.UNSIGNED_INT, pixels);
    if (gl.getError() || gl.isContextLost()) throw new Error('The graphics card could not draw this picture.');
    const [ids, depthBits] = [new Uint32Array(width * height), new Uint32Array(width * height)];
    for (let pixel = 0; pixel < ids.length; pixel++) {
      if (mask?.[pixel] === 0) continue;
      ids[pixel] = pixels[4 * pixel];
      depthBits[pixel] = pixels[4 * pixel + 1];
    }
    const visibility = { width, height, ids, depth: new Float32Array(depthBits.buffer) };
    return { visibility, counters: { drawCalls: this.scene.instances.length } };
  }

  dispose(): void {
    this.gl.getExtension('WEBGL_lose_context')?.loseContext();
  }

  private resize(width: number, height: number): void {
    const { gl } = this;
    if (this.size === `${width}×${height}`) return;
    this.size = `${width}×${height}`;
    gl.viewport(0, 0, width, height);
    for (const [target, format, attachment] of this.targets) {
      gl.bindRenderbuffer(gl.RENDERBUFFER, target);
      gl.renderbufferStorage(gl.RENDERBUFFER, format, width, height);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, target);
    }
  }

  private draw({ camera, cull, clipPlane = CUTS_NOTHING, hidden, transforms }: View): void {
    const { gl, program } = this;
    const [toClip, toDepth, cutBy, firstId] = ['toClip', 'toDepth', 'clipPlane', 'firstId'].map((name) =>
      gl.getUniformLocation(program, name),
    );
    this.scene.instances.forEach((instance, index) => {
      if (hidden?.[index]) return;
      const { mesh } = instance;
      const transform = transforms?.[index] ?? instance.transform;
      const m = multiply(camera.view, transform);
      gl.uniformMatrix4fv(toClip, false, Float32Array.from(multiply(camera.projection, m)));
      gl.uniform4f(toDepth, -m[2], -m[6], -m[10], -m[14]);
      gl.uniform4f(cutBy, ...transformHomogeneous(transpose(transform), clipPlane));
      gl.uniform1ui(firstId, this.firstIds[index]);

      const culled = culledFaces(cull, instance);
      gl[culled === 'none' ? 'disable' : 'enable'](gl.CULL_FACE);
      gl.cullFace(culled === 'front' ? gl.FRONT : gl.BACK);
      gl.frontFace(mirrors(m) ? gl.CCW : gl.CW);
      gl.bindBuffer(gl.ARRAY_BUFFER, this.buffers.get(mesh) ?? null);
      gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);
      gl.drawArrays(gl.TRIANGLES, 0, mesh.indices.length);
    });
  }
}

function link(gl: WebGL2RenderingContext): WebGLProgram {
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, VERTEX_SHADER],
    [gl.FRAGMENT_SHADER, FRAGMENT_SHADER],
  ] as const) {
    const shader = gl.createShader(type) as WebGLShader;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  return program;
}

/** WebGL has no primitive id, so each triangle gets vertices of its own, whose number gives it away. */
function upload(gl: WebGL2RenderingContext, { positions, indices }: Mesh): WebGLBuffer {
  const corners = new Float32Array(3 * indices.length).map(
    (_, i) => positions[3 * indices[Math.floor(i / 3)] + (i % 3)],
  );
  const buffer = gl.createBuffer();
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
  gl.bufferData(gl.ARRAY_BUFFER, corners, gl.STATIC_DRAW);
  return buffer;
}
