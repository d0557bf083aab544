import { builtInScene } from '@zb/geometry';
import { OcclusionCuller } from '@zb/occlusion/three';
import * as THREE from 'three';
import { Reflector } from 'three/addons/objects/Reflector.js';
import { EffectComposer } from 'three/addons/postprocessing/EffectComposer.js';
import { OutlinePass } from 'three/addons/postprocessing/OutlinePass.js';
import { RenderPass } from 'three/addons/postprocessing/RenderPass.js';
import { WebGPURenderer } from 'three/webgpu';

const [WIDTH, HEIGHT] = [640, 360];

function cityScene({ buildings, instanced, shadows, mirror }) {
  const { instances, camera } = builtInScene('city', buildings);
  const geometry = new THREE.BoxGeometry();
  const matrices = instances.map(({ transform }) => new THREE.Matrix4().fromArray(transform));
  // Far apart, so that a building in another's place changes its pixels.
  const colors = Array.from({ length: 61 }, (_, i) => new THREE.Color().setHSL((i * 0.618) % 1, 0.6, 0.5));
  const scene = new THREE.Scene();
  if (instanced) {
    const mesh = new THREE.InstancedMesh(geometry, new THREE.MeshLambertMaterial(), instances.length);
    matrices.forEach((matrix, i) => mesh.setMatrixAt(i, matrix).setColorAt(i, colors[i % colors.length]));
    scene.add(mesh);
  } else {
    const materials = colors.map((color) => new THREE.MeshLambertMaterial({ color }));
    matrices.forEach((matrix, i) => {
      const mesh = new THREE.Mesh(geometry, materials[i % colors.length]);
      mesh.applyMatrix4(matrix);
      scene.add(mesh);
    });
  }
  for (const mesh of scene.children) mesh.castShadow = mesh.receiveShadow = true;

  // Low and behind the camera, so that buildings out of sight throw shadows into it.
  const eye = new THREE.Vector3(...camera.eye);
  const sun = new THREE.DirectionalLight(0xffffff, 2.5);
  sun.target.position.copy(eye);
  sun.position.set(-40, 60, 80).add(eye);
  sun.castShadow = Boolean(shadows);
  Object.assign(sun.shadow.camera, { left: -100, right: 100, bottom: -100, top: 100 });
  sun.shadow.bias = -0.002;
  scene.add(sun, sun.target, new THREE.AmbientLight(0xffffff, 0.7));
  scene.background = new THREE.Color(0xaaccee);
  if (mirror) {
    const glass = new Reflector(new THREE.PlaneGeometry(3, 3), { multisample: 0 });
    glass.position.set(1, 1, -7).add(eye);
    scene.add(glass);
  }
  return { scene, eye, target: new THREE.Vector3(...camera.target) };
}

/** Three hidden things that show all the same: by an outline, by a pass of their own, and by clearing the depth. */
function addOverlays(renderer, scene, camera, eye) {
  const [outlined, layered, gizmo] = [0, 1, 2].map((i) => {
    const mesh = new THREE.Mesh(new THREE.BoxGeometry(8, 8, 8), new THREE.MeshBasicMaterial({ color: 0xff0000 }));
    mesh.position.set(50 + 20 * i, 5, -150).add(eye);
    scene.add(mesh);
    return mesh;
  });
  layered.layers.enable(1);
  Object.assign(gizmo, { renderOrder: 1, onBeforeRender: () => renderer.clearDepth() });
  const composer = new EffectComposer(renderer);
  composer.addPass(new RenderPass(scene, camera));
  const outline = new OutlinePass(new THREE.Vector2(WIDTH, HEIGHT), scene, camera, [outlined]);
  outline.hiddenEdgeColor.set(0xffffff);
  composer.addPass(outline);
  return () => {
    composer.render();
    const { background } = scene;
    [renderer.autoClear, scene.background] = [false, null];
    renderer.clearDepth();
    camera.layers.set(1);
    renderer.render(scene, camera);
    camera.layers.set(0);
    [renderer.autoClear, scene.background] = [true, background];
  };
}

/** Walks up a street, and renders each step without culling and with it. */
globalThis.compare = async (options) => {
  const { scene, eye, target } = cityScene(options);
  const settings = { antialias: false, reversedDepthBuffer: options.reversed };
  const renderer = options.nodes
    ? await new WebGPURenderer({ ...settings, forceWebGL: true }).init()
    : new THREE.WebGLRenderer(settings);
  renderer.setSize(WIDTH, HEIGHT);
  renderer.shadowMap.enabled = Boolean(options.shadows);
  renderer.info.autoReset = false;
  const camera = options.parallel
    ? new THREE.OrthographicCamera(-64, 64, 60, -12, 0.5, 3000)
    : new THREE.PerspectiveCamera(60, WIDTH / HEIGHT, 0.5, 3000);
  const culler = new OcclusionCuller({ width: WIDTH / 2, height: HEIGHT / 2 });
  const draw = options.overlays && addOverlays(renderer, scene, camera, eye);
  const copy = globalThis.document.body.appendChild(globalThis.document.createElement('canvas'));
  const context = Object.assign(copy, { width: WIDTH, height: HEIGHT }).getContext('2d', { willReadFrequently: true });

  const frame = async (render) => {
    await new Promise(globalThis.requestAnimationFrame);
    renderer.info.reset();
    render();
    context.drawImage(renderer.domElement, 0, 0);
    const { calls, drawCalls = calls, triangles } = renderer.info.render;
    return { drawCalls, triangles, pixels: new Uint32Array(context.getImageData(0, 0, WIDTH, HEIGHT).data.buffer) };
  };

  const steps = [];
  for (const walked of [0, 1.5, 3]) {
    camera.position.set(0, 0, -walked).add(eye);
    camera.lookAt(target.x - 5 * walked, options.parallel ? eye.y - 0.3 : target.y, target.z);
    const plain = await frame(draw ?? (() => renderer.render(scene, camera)));
    const culled = await frame(() => {
      if (options.twoViews) {
        culler.render(renderer, scene, camera.clone().rotateY(1));
        renderer.info.reset();
      }
      culler.render(renderer, scene, camera, draw);
    });
    steps.push({
      drawCalls: [plain.drawCalls, culled.drawCalls],
      triangles: [plain.triangles, culled.triangles],
      same: plain.pixels.filter((pixel, i) => pixel === culled.pixels[i]).length / plain.pixels.length,
      colors: new Set(plain.pixels).size,
      isReversed: camera.reversedDepth,
    });
  }
  return steps;
};
