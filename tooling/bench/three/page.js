// three.js as a thumbnail service would use it: under an environment map if it is given one, and otherwise under cheap lights.
/* global window */

import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

let renderer, scene, camera, pixels;

async function addDecoders(loader) {
  const { DRACOLoader } = await import('three/addons/loaders/DRACOLoader.js');
  const { KTX2Loader } = await import('three/addons/loaders/KTX2Loader.js');
  const { MeshoptDecoder } = await import('three/addons/libs/meshopt_decoder.module.js');
  const ktx2 = new KTX2Loader().setTranscoderPath('/three/examples/jsm/libs/basis/').detectSupport(renderer);
  loader.setDRACOLoader(new DRACOLoader()).setKTX2Loader(ktx2).setMeshoptDecoder(MeshoptDecoder);
}

function unlit({ color, map, vertexColors, side, alphaTest, opacity, transparent }) {
  return new THREE.MeshBasicMaterial({ color, map, vertexColors, side, alphaTest, opacity, transparent });
}

window.show = async (url, { size, antialias, isUnlit, decoders, pose, environment, camera: matrices }) => {
  renderer = new THREE.WebGLRenderer({ alpha: true, antialias, preserveDrawingBuffer: true });
  renderer.setSize(size, size);
  pixels = new Uint8Array(4 * size * size);
  const loader = new GLTFLoader();
  if (decoders) await addDecoders(loader);
  const model = await loader.loadAsync(url);
  scene = new THREE.Scene().add(model.scene);
  if (pose) {
    const mixer = new THREE.AnimationMixer(model.scene);
    mixer.clipAction(model.animations[pose.animation - 1]).play();
    mixer.setTime(pose.time);
  }
  scene.traverse((object) => {
    object.frustumCulled = false;
    if (isUnlit && object.material) object.material = unlit(object.material);
  });

  if (environment) {
    const { HDRLoader } = await import('three/addons/loaders/HDRLoader.js');
    scene.environment = await new HDRLoader().loadAsync(environment);
    scene.environment.mapping = THREE.EquirectangularReflectionMapping;
    renderer.toneMapping = THREE.NeutralToneMapping;
  } else {
    const sun = new THREE.DirectionalLight(0xffffff, 2);
    sun.position.set(1, 2, 3);
    scene.add(sun, new THREE.HemisphereLight(0xffffff, 0x444444, 2));
  }

  camera = new THREE.Camera();
  new THREE.Matrix4().fromArray(matrices.view).invert().decompose(camera.position, camera.quaternion, camera.scale);
  camera.projectionMatrix.fromArray(matrices.projection);
};

/** Draws a frame, and waits for its pixels. */
window.timeFrame = () => {
  const start = performance.now();
  renderer.render(scene, camera);
  const gl = renderer.getContext();
  gl.readPixels(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return performance.now() - start;
};

window.samples = () => renderer.getContext().getParameter(renderer.getContext().SAMPLES);

window.png = () => {
  renderer.render(scene, camera);
  return renderer.domElement.toDataURL().split(',')[1];
};
