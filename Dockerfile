ARG BUILD_IMAGE=maven:3.9-eclipse-temurin-17
ARG RUNTIME_IMAGE=eclipse-temurin:17-jre

FROM ${BUILD_IMAGE} AS build
WORKDIR /build
COPY pom.xml ./
COPY src/main src/main
RUN mvn --batch-mode --quiet -Dquick -DjarOnly -Dmaven.test.skip=true package

# No USER: only root can write to the files that the runner mounts.
FROM ${RUNTIME_IMAGE}
RUN if ! command -v ssh || ! command -v git; then \
      apt-get update && apt-get install --yes --no-install-recommends git openssh-client && rm -rf /var/lib/apt/lists/*; \
    fi
# The workspace belongs to the runner's user. And ssh looks in root's own folder, whatever HOME says.
RUN mkdir -p /etc /root && printf '[safe]\n\tdirectory = /github/workspace\n' >>/etc/gitconfig \
    && rm -rf /root/.ssh && ln -s /github/home/.ssh /root/.ssh
COPY --from=build /build/target/runnerprobe.jar /opt/runnerprobe/runnerprobe.jar
# In the C locale, Java cannot open a file whose name is not ASCII.
ENV LC_ALL=C.UTF-8
# No shell: dash drops variables such as INPUT_FAIL-ON, and the signal to cancel must reach Java.
ENTRYPOINT ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-jar", "/opt/runnerprobe/runnerprobe.jar", "action"]
